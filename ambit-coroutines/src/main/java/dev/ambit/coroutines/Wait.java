package dev.ambit.coroutines;

import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One wait of a coroutine. The first of a stage, a timer and a cancellation to finish it wakes the
 * coroutine. After that it does not refer to the coroutine, for a stage may stay pending for ever.
 */
final class Wait implements BiConsumer<@Nullable Object, @Nullable Throwable>, Runnable {
  private final AtomicReference<@Nullable Job<?>> waiter;

  // Written by the thread that took the waiter, before it sets finished.
  private @Nullable Object value;
  private @Nullable Throwable failure;
  private volatile boolean finished;

  Wait(Job<?> waiter) {
    this.waiter = new AtomicReference<>(waiter);
  }

  @Override
  public void accept(@Nullable Object value, @Nullable Throwable failure) {
    Job<?> job = waiter.getAndSet(null);
    if (job != null) {
      this.value = value;
      this.failure = failure;
      finished = true;
      job.wake();
    }
  }

  @Override
  public void run() {
    accept(null, null);
  }

  boolean isFinished() {
    return finished;
  }

  void abandon() {
    waiter.set(null);
    value = null;
    failure = null;
  }

  /** Returns the value, or throws the failure. */
  @Nullable Object outcome() {
    if (failure == null) {
      return value;
    }
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
    throw CoroutineException.unchecked(cause == null ? failure : cause);
  }
}
