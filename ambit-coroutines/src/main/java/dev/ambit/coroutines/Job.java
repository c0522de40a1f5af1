package dev.ambit.coroutines;

import dev.ambit.Scope;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.support.Log;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A loop's coroutine: its fiber, what it waits for, and its future. */
final class Job<T extends @Nullable Object> {
  /** How long an operation's end waits for a busy executor to close a coroutine. */
  private static final long CLOSE_PATIENCE_SECONDS = 10;

  final RunQueue queue;
  private final Fiber<T> fiber;
  private final JobFuture<T> future;

  /** Written by the coroutine; read by whoever cancels it. */
  private volatile @Nullable Wait wait;

  private volatile boolean cancelled;

  /** Why its next turn is to close it; set by any thread. */
  private volatile @Nullable RuntimeException closeReason;

  /** Set by an operation's end that waits for the close. */
  private volatile @Nullable CountDownLatch closed;

  private @Nullable Runnable stopListening;

  /** What the body threw, before the fiber wrapped it. */
  private @Nullable Exception failure;

  private Job(RunQueue queue, Callable<T> body) {
    Job<?> parent = current();
    this.queue = queue;
    this.future = new JobFuture<>(this, parent == null ? null : parent.future);
    this.fiber = new Fiber<>(() -> call(body), this);
  }

  static <T extends @Nullable Object> JobFuture<T> start(RunQueue queue, Callable<T> body) {
    Job<T> job = new Job<>(queue, body);
    job.fiber.closeAtEndWith(job::closeAtEnd);
    if (job.fiber.hold()) {
      if (job.fiber.operation() instanceof OperationState operation) {
        job.stopListening = operation.onCancel(job::cancel);
      }
      queue.add(job);
    }
    return job.future;
  }

  private static @Nullable Job<?> current() {
    Fiber<?> fiber = Fiber.getCurrent();
    return fiber == null ? null : fiber.job;
  }

  /** Returns the calling coroutine, for the method of {@link Loop} that is named. */
  static Job<?> require(String method) {
    Job<?> job = current();
    if (job == null) {
      throw new IllegalStateException(
          "Loop."
              + method
              + " can be called only in a coroutine, not in a listener, a callback, or a fiber or"
              + " thread that the coroutine made. Start one with Loop.go.");
    }
    return job;
  }

  private T call(Callable<T> body) throws Exception {
    try {
      return body.call();
    } catch (Exception thrown) {
      failure = thrown;
      throw thrown;
    }
  }

  // What the coroutine itself calls.

  void giveWay() {
    checkNotCancelled();
    fiber.thread.suspend(null);
    checkNotCancelled();
  }

  Wait beginWait() {
    Wait begun = new Wait(this);
    wait = begun;
    if (cancelled) {
      endWait(begun);
      throw cancellation();
    }
    return begun;
  }

  @Nullable Object suspendUntil(Wait begun) {
    do {
      fiber.thread.suspend(null);
    } while (!begun.isFinished());
    return begun.outcome();
  }

  void endWait(Wait begun) {
    wait = null;
    begun.abandon();
  }

  private void checkNotCancelled() {
    if (cancelled) {
      throw cancellation();
    }
  }

  private static CancellationException cancellation() {
    return new CancellationException("The coroutine, or its operation, was cancelled.");
  }

  // What any thread calls.

  void wake() {
    if (fiber.hold()) {
      queue.add(this);
    }
  }

  void cancel() {
    cancelled = true;
    Wait current = wait;
    if (current != null) {
      current.accept(null, cancellation());
    }
  }

  void markToBeClosed(RuntimeException reason) {
    if (closeReason == null) {
      closeReason = reason;
    }
  }

  /** Waits for the executor, because the operation closes its services as soon as this returns. */
  private void closeAtEnd() throws InterruptedException {
    CountDownLatch latch = new CountDownLatch(1);
    closed = latch;
    markToBeClosed(new CancellationException(fiber.closedByEnd("coroutine").getMessage()));
    if (queue.isOnExecutor()) {
      if (fiber.isRunning()) {
        queue.add(this);
      } else {
        queue.closeNow(this);
      }
      return;
    }
    queue.add(this);
    if (!isOver() && !latch.await(CLOSE_PATIENCE_SECONDS, TimeUnit.SECONDS)) {
      throw new IllegalStateException(
          "A loop's executor is blocked, so its coroutine will be closed after the operation's"
              + " services. Do not block in a coroutine or on the executor.");
    }
  }

  // What the run queue calls.

  Scope scope() {
    return fiber.getScope();
  }

  boolean isOver() {
    return fiber.isTerminated();
  }

  boolean isToBeClosed() {
    return closeReason != null;
  }

  /**
   * Gives up the hold of one entry in the queue. After the operation's end that changes nothing.
   */
  void release() {
    fiber.release();
  }

  /** Runs one turn, and returns whether the coroutine is ready for another. */
  boolean run(boolean again) {
    try {
      fiber.runOnLoop(again);
    } catch (Throwable thrown) {
      end(failure == null ? thrown : failure);
      return false;
    }
    if (isOver()) {
      end(null);
      return false;
    }
    return wait == null;
  }

  void close() {
    Throwable cleanUp = fiber.unwind();
    if (cleanUp != null) {
      Log.warn("A coroutine failed while it was being closed", cleanUp);
    }
    end(closeReason);
  }

  private void end(@Nullable Throwable thrown) {
    if (stopListening != null) {
      stopListening.run();
    }
    if (thrown == null) {
      future.succeed(fiber.getReturn());
    } else {
      future.fail(thrown, queue);
    }
    CountDownLatch latch = closed;
    if (latch != null) {
      latch.countDown();
    }
  }
}
