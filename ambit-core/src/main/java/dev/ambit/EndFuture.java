package dev.ambit;

import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one future that all callers of {@link Operation#whenEnded} share, and that none can complete.
 *
 * <p>A copy for each caller would have to be kept until the end: {@code allOf} depends on a future
 * without telling it, so nothing shows that a copy was abandoned. This class is not in the engine,
 * whose superclasses are loaded before the agent can change them.
 */
final class EndFuture extends CompletableFuture<@Nullable Void> {
  private EndFuture() {}

  static CompletionStage<@Nullable Void> following(CompletionStage<@Nullable Void> end) {
    EndFuture shared = new EndFuture();
    Cell cell = Cell.current();
    Frame outer = cell.frame;
    // The first caller's scope must not be kept. No user code runs, so listeners need not hear.
    cell.frame = null;
    try {
      end.thenRun(shared::announce);
    } finally {
      cell.frame = outer;
    }
    return shared;
  }

  private void announce() {
    super.complete(null);
  }

  /** Returns a future of the caller's own, which this one forgets if it completes first. */
  private CompletableFuture<@Nullable Void> own() {
    CompletableFuture<@Nullable Void> own = new CompletableFuture<>();
    var unused = anyOf(this, own).thenRun(() -> own.complete(null));
    return own;
  }

  @Override
  public CompletableFuture<@Nullable Void> copy() {
    return own();
  }

  @Override
  public CompletableFuture<@Nullable Void> orTimeout(long timeout, TimeUnit unit) {
    return own().orTimeout(timeout, unit);
  }

  @Override
  public CompletableFuture<@Nullable Void> completeOnTimeout(
      @Nullable Void value, long timeout, TimeUnit unit) {
    return own().completeOnTimeout(null, timeout, unit);
  }

  @Override
  public CompletableFuture<@Nullable Void> completeAsync(
      Supplier<? extends @Nullable Void> supplier, Executor executor) {
    return own().completeAsync(supplier, executor);
  }

  @Override
  public boolean complete(@Nullable Void value) {
    return false;
  }

  @Override
  public boolean completeExceptionally(Throwable failure) {
    return false;
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return false;
  }

  @Override
  public void obtrudeValue(@Nullable Void value) {
    throw notYours();
  }

  @Override
  public void obtrudeException(Throwable failure) {
    throw notYours();
  }

  private static UnsupportedOperationException notYours() {
    return new UnsupportedOperationException(
        "Only the operation's end completes this future. For one of your own, call copy().");
  }
}
