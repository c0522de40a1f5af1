package dev.ambit.coroutines;

import static java.util.Objects.requireNonNull;

import dev.ambit.Registration;
import dev.ambit.Scope;
import dev.ambit.engine.frames.Handoff;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs coroutines, one at a time, on a single-threaded executor such as a Netty event loop. Needs
 * Java 21.
 *
 * <pre>{@code
 * Loop loop = new Loop(executor);
 * CompletableFuture<String> page = loop.go(() -> {
 *   Loop.sleep(Duration.ofMillis(10));
 *   return render(Loop.await(fetchUser()));
 * });
 * }</pre>
 *
 * <p>A coroutine is a {@link Fiber} in the scope that called {@link #go}. It gives way only in
 * {@link #await}, {@link #sleep} and {@link Fiber#suspend()}, and never runs at the same time as
 * another or as the executor's own tasks, so they can share state without locks. One that blocks in
 * any other way blocks the executor.
 *
 * <h2>Operations</h2>
 *
 * A coroutine holds its operation while it runs or is ready to run, but not while it waits: give
 * its future to {@code Operation.holdUntil} if the operation must wait for it. Otherwise it is
 * closed, on the executor, at the operation's end. Once the operation or the future is cancelled,
 * every wait throws {@code CancellationException}.
 *
 * <p>Any thread may use a loop. It has no thread and nothing to close; shut the executor down when
 * the coroutines have ended. One that wakes after that is closed, and its future fails.
 */
public final class Loop {
  /** Hears which scope is about to run; see {@link #onScopeChange}. */
  @FunctionalInterface
  public interface ScopeListener {
    /**
     * Called before a coroutine runs.
     *
     * @param left the scope of the previous coroutine; null if there was none since the loop got a
     *     listener, or if that scope has been collected
     */
    void changed(Scope entered, @Nullable Scope left);
  }

  private final RunQueue queue;

  /**
   * Creates a loop on an executor that has one thread.
   *
   * @throws UnsupportedOperationException before Java 21
   */
  public Loop(ScheduledExecutorService executor) {
    Fiber.requireVirtualThreads("Loop");
    this.queue = new RunQueue(requireNonNull(executor, "executor"));
  }

  /**
   * Queues a coroutine in the current scope, and returns the future of its result.
   *
   * <p>A failure that nobody awaits, reads or handles is logged to the {@code dev.ambit} system
   * logger: after a second or, while the coroutine that started this one is still alive and so may
   * yet await it, within a minute.
   *
   * @throws RejectedExecutionException if the executor has been shut down
   */
  public <T extends @Nullable Object> CompletableFuture<T> go(Callable<T> body) {
    requireNonNull(body, "body");
    if (queue.executor.isShutdown()) {
      throw new RejectedExecutionException("The loop's executor has been shut down.");
    }
    return Job.start(queue, body);
  }

  /** As {@link #go(Callable)}, for a coroutine without a result. */
  public CompletableFuture<@Nullable Void> go(Runnable body) {
    return this.<@Nullable Void>go(
        Executors.<@Nullable Void>callable(requireNonNull(body, "body"), null));
  }

  /**
   * Lets the loop's other work run until a stage completes, and returns its value. Its failure is
   * thrown here, without the {@code CompletionException} around it: as it is if unchecked, and
   * otherwise as {@link CoroutineException} describes.
   *
   * @throws IllegalStateException unless called in a loop's coroutine
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // The stage gave it as a T.
  public static <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    requireNonNull(stage, "stage");
    Job<?> job = Job.require("await");
    Wait wait = job.beginWait();
    try {
      Object saved = Handoff.enterRoot();
      try {
        stage.whenComplete(wait);
      } finally {
        Handoff.exit(saved);
      }
      return (T) job.suspendUntil(wait);
    } finally {
      job.endWait(wait);
    }
  }

  /**
   * Lets the loop's other work run for at least some time. With zero or less, the caller goes to
   * the back of the queue.
   *
   * @throws IllegalStateException unless called in a loop's coroutine
   */
  public static void sleep(Duration time) {
    boolean positive = !time.isZero() && !time.isNegative();
    Job<?> job = Job.require("sleep");
    if (positive) {
      sleep(job, TimeUnit.NANOSECONDS.convert(time));
    } else {
      job.giveWay();
    }
  }

  private static void sleep(Job<?> job, long nanos) {
    Wait wait = job.beginWait();
    Future<?> timer = null;
    try {
      timer = job.queue.schedule(wait, nanos);
      job.suspendUntil(wait);
    } finally {
      job.endWait(wait);
      if (timer != null) {
        timer.cancel(false);
      }
    }
  }

  /**
   * Calls a listener before a coroutine of another scope than the last one runs, and never between
   * two of one scope. Use it to swap process-wide state of a library that you cannot change.
   *
   * <p>Listeners run in the root, in the order of registration, while no coroutine of the loop
   * does. They must be quick and cannot wait. One that throws is logged, and stops nothing.
   */
  public Registration onScopeChange(ScopeListener listener) {
    return queue.scopeChanges.add(requireNonNull(listener, "listener"));
  }
}
