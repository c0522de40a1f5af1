package dev.ambit.coroutines;

import dev.ambit.engine.operations.OperationState;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A future that knows whether its failure has reached anyone.
 *
 * <p>Having a dependent proves nothing: a stage such as {@code thenApply} only passes the failure
 * on. So dependents are watched too, and the failure counts as seen once any of them has been read,
 * has been given to {@code whenComplete} or to another future, or has recovered.
 */
class WatchedFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  private final Queue<WatchedFuture<?>> dependents = new ConcurrentLinkedQueue<>();
  private volatile boolean seen;

  /** Completes this with a failure, and returns whether it was still incomplete. */
  final boolean completeWatching(Throwable failure) {
    // The static combinators, such as allOf, attach themselves without calling any method here.
    if (getNumberOfDependents() > dependents.size()) {
      seen = true;
    }
    return completeExceptionally(failure);
  }

  /** For a future that has failed. */
  final boolean failureWasSeen() {
    Queue<WatchedFuture<?>> family = new ArrayDeque<>();
    for (WatchedFuture<?> member = this; member != null; member = family.poll()) {
      if (member.seen || (member.isDone() && !member.isCompletedExceptionally())) {
        return true;
      }
      family.addAll(member.dependents);
    }
    return false;
  }

  /** Lets go of the dependents of a future that can no longer fail. */
  final void stopWatching() {
    dependents.clear();
  }

  @Override
  public final <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    if (isDone() && !isCompletedExceptionally()) {
      return new CompletableFuture<>();
    }
    WatchedFuture<U> dependent = new WatchedFuture<>();
    dependents.add(dependent);
    return dependent;
  }

  @Override
  public final T get() throws InterruptedException, ExecutionException {
    try {
      return super.get();
    } finally {
      noteRead();
    }
  }

  @Override
  public final T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    try {
      return super.get(timeout, unit);
    } finally {
      noteRead();
    }
  }

  @Override
  public final T join() {
    seen = true;
    return super.join();
  }

  @Override
  public final T getNow(T valueIfAbsent) {
    noteRead();
    return super.getNow(valueIfAbsent);
  }

  /** A read that gave up before the end has seen nothing. */
  private void noteRead() {
    if (isDone()) {
      seen = true;
    }
  }

  /** The JDK calls this on a future that it composes or combines with another. */
  @Override
  public final CompletableFuture<T> toCompletableFuture() {
    seen = true;
    return this;
  }

  @Override
  public final CompletableFuture<T> whenComplete(
      BiConsumer<? super T, ? super @Nullable Throwable> action) {
    // Operation.holdUntil waits for the end, but does not look at it.
    if (action.getClass().getNestHost() != OperationState.class) {
      seen = true;
    }
    return super.whenComplete(action);
  }

  @Override
  public final CompletableFuture<T> whenCompleteAsync(
      BiConsumer<? super T, ? super @Nullable Throwable> action) {
    return whenCompleteAsync(action, defaultExecutor());
  }

  @Override
  public final CompletableFuture<T> whenCompleteAsync(
      BiConsumer<? super T, ? super @Nullable Throwable> action, Executor executor) {
    seen = true;
    return super.whenCompleteAsync(action, executor);
  }
}
