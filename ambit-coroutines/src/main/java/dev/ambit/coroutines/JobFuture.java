package dev.ambit.coroutines;

import dev.ambit.engine.support.Background;
import dev.ambit.engine.support.Log;
import java.lang.ref.WeakReference;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A coroutine's result. It passes cancellation on, and reports a failure that nobody has seen. */
final class JobFuture<T extends @Nullable Object> extends WatchedFuture<T> {
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** How many periods of grace a living parent gets in which to await its child. */
  private static final int PARENT_PATIENCE = 60;

  /** Null once the coroutine has ended, so that a kept result does not keep its scope. */
  private volatile @Nullable Job<T> job;

  private final @Nullable WeakReference<JobFuture<?>> parent;

  JobFuture(Job<T> job, @Nullable JobFuture<?> parent) {
    this.job = job;
    this.parent = parent == null ? null : new WeakReference<>(parent);
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    boolean cancelled = super.cancel(mayInterruptIfRunning);
    Job<T> running = job;
    if (cancelled && running != null) {
      running.cancel();
    }
    return cancelled;
  }

  void succeed(T result) {
    job = null;
    complete(result);
    stopWatching();
  }

  void fail(Throwable failure, RunQueue queue) {
    job = null;
    boolean delivered = completeWatching(failure);
    if (failure instanceof CancellationException) {
      return;
    }
    if (!delivered) {
      report(failure);
    } else if (!failureWasSeen()) {
      new Report(failure).schedule(queue);
    }
  }

  private boolean parentIsAlive() {
    JobFuture<?> starter = parent == null ? null : parent.get();
    return starter != null && starter.job != null;
  }

  private static void report(Throwable failure) {
    Log.warn(
        "A coroutine failed, and nothing has awaited the future that Loop.go returned", failure);
  }

  private final class Report {
    private final Throwable failure;
    private final AtomicBoolean made = new AtomicBoolean();

    Report(Throwable failure) {
      this.failure = failure;
    }

    /**
     * Uses two clocks: the executor's keeps a program from exiting first, and Ambit's still runs if
     * the executor drops its timers at shutdown.
     */
    void schedule(RunQueue queue) {
      try {
        Future<?> unused = queue.schedule(this::checkOnce, GRACE_NANOS);
        checkLater(PARENT_PATIENCE);
      } catch (RejectedExecutionException shutDown) {
        make();
      }
    }

    private void checkOnce() {
      if (!parentIsAlive()) {
        make();
      }
    }

    private void checkLater(int periodsLeft) {
      Background.after(
          GRACE_NANOS,
          () -> {
            if (periodsLeft > 1 && parentIsAlive() && !failureWasSeen()) {
              checkLater(periodsLeft - 1);
            } else {
              make();
            }
          });
    }

    private void make() {
      if (!failureWasSeen() && made.compareAndSet(false, true)) {
        report(failure);
      }
    }
  }
}
