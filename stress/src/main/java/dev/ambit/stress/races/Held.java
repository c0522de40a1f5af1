package dev.ambit.stress.races;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** An operation with one service, and an executor whose queue the actors work by hand. */
final class Held extends AbstractExecutorService {
  private static final ScopeLocal<AutoCloseable> SERVICE = ScopeLocal.closing(() -> () -> {});

  /** A task saw its service closed while it was using it. */
  static final int CLOSED_UNDER_TASK = 2;

  /** A task used its service. */
  static final int USED = 1;

  /** A task came too late, and was told so. */
  static final int REFUSED = 0;

  final Operation operation = Operation.start("race");
  final AtomicInteger closes = new AtomicInteger();

  private final ExecutorService propagating = Scope.propagating(this);
  private volatile @Nullable Runnable queued;
  volatile int outcome = -1;

  Held() {
    operation.scope().run(() -> SERVICE.set(closes::incrementAndGet));
  }

  /** Hands off a task that uses the service. An entry takes no hold of its own. */
  Future<?> handOff() {
    return handOff(this::useService);
  }

  Future<?> handOff(Runnable task) {
    try (Scope.Entry entry = operation.scope().enter()) {
      return propagating.submit(task);
    }
  }

  void useService() {
    CompletableFuture<String> work = new CompletableFuture<>();
    try {
      // Succeeds only if the end has not begun, in which case this task is a holder.
      operation.holdUntil(work);
      work.complete("");
      outcome = closes.get() == 0 ? USED : CLOSED_UNDER_TASK;
    } catch (IllegalStateException ended) {
      outcome = REFUSED;
    }
  }

  void runQueued() {
    Runnable task = queued;
    if (task != null) {
      task.run();
    }
  }

  @Override
  public void execute(Runnable task) {
    queued = task;
  }

  @Override
  public void shutdown() {}

  @Override
  public List<Runnable> shutdownNow() {
    return List.of();
  }

  @Override
  public boolean isShutdown() {
    return false;
  }

  @Override
  public boolean isTerminated() {
    return false;
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return false;
  }
}
