package dev.ambit.coroutines;

import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.support.Alarm;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A loop's coroutines that are ready to run, and the one task on the executor that runs them.
 *
 * <p>Going through the executor for each switch would cost more than the switch, so the task gives
 * a batch of turns before it queues itself again behind the executor's other work. Each entry
 * stands for one hold on its coroutine's operation. A coroutine may be queued twice, or after its
 * end: a needless turn does no harm.
 */
final class RunQueue {
  private static final int BATCH = 128;
  private static final long WATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  final ScheduledExecutorService executor;
  final ScopeChanges scopeChanges = new ScopeChanges();

  private final Queue<Job<?>> arrivals = new ConcurrentLinkedQueue<>();
  private final Runnable batch = this::runBatch;

  /** Whoever sets this must see to it that the queue is emptied, and owns the two fields below. */
  private final AtomicBoolean active = new AtomicBoolean();

  private final Queue<Job<?>> ready = new ArrayDeque<>();
  private @Nullable Job<?> running;

  /** Whether a batch waits on the executor. Whoever clears this takes over from its submitter. */
  private final AtomicBoolean submitted = new AtomicBoolean();

  /** {@code shutdownNow} takes a batch off the executor without a word, so a timer looks out. */
  private final Alarm watch = new Alarm(WATCH_NANOS, this::checkExecutor);

  /** The executor's thread, as last seen. */
  private volatile @Nullable Thread thread;

  RunQueue(ScheduledExecutorService executor) {
    this.executor = executor;
  }

  /** Queues a turn, from any thread. */
  void add(Job<?> job) {
    arrivals.add(job);
    if (active.compareAndSet(false, true)) {
      submit();
    }
  }

  /** Runs a task on the executor after a delay, in the root. */
  Future<?> schedule(Runnable task, long nanos) {
    Object saved = Handoff.enterRoot();
    try {
      return executor.schedule(task, nanos, TimeUnit.NANOSECONDS);
    } finally {
      Handoff.exit(saved);
    }
  }

  /** Whether the executor's thread is running the calling code, or waiting for its fiber. */
  boolean isOnExecutor() {
    return thread == FiberThread.currentDriver();
  }

  /** Closes a coroutine between two turns, or in the middle of another's, on the executor. */
  void closeNow(Job<?> job) {
    Job<?> interrupted = running;
    running = job;
    try {
      scopeChanges.announce(job);
      job.close();
    } finally {
      running = interrupted;
      if (interrupted != null) {
        scopeChanges.announce(interrupted);
      }
    }
  }

  private void submit() {
    Object saved = Handoff.enterRoot();
    try {
      submitted.set(true);
      executor.execute(batch);
      watch.set();
    } catch (RejectedExecutionException refusal) {
      abandonAll(refusal);
    } finally {
      Handoff.exit(saved);
    }
  }

  private void checkExecutor() {
    if (executor.isTerminated()) {
      abandonAll(new RejectedExecutionException("The loop's executor was shut down."));
    } else if (submitted.get()) {
      watch.set();
    }
  }

  private void runBatch() {
    if (!submitted.getAndSet(false)) {
      return;
    }
    thread = FiberThread.currentDriver();
    try {
      boolean again = false;
      Job<?> job;
      for (int turns = 0; turns < BATCH && (job = next()) != null; turns++) {
        again |= giveTurn(job, again);
      }
    } finally {
      if (!ready.isEmpty() || !tryToRest()) {
        submit();
      }
    }
  }

  /** Returns whether the coroutine was resumed. */
  private boolean giveTurn(Job<?> job, boolean again) {
    boolean requeued = false;
    try {
      if (job.isOver()) {
        return false;
      }
      if (job.isToBeClosed()) {
        closeNow(job);
        return false;
      }
      scopeChanges.announce(job);
      running = job;
      requeued = job.run(again) && ready.add(job);
      return true;
    } finally {
      running = null;
      if (!requeued) {
        job.release();
      }
    }
  }

  private @Nullable Job<?> next() {
    for (Job<?> arrived; (arrived = arrivals.poll()) != null; ) {
      ready.add(arrived);
    }
    return ready.poll();
  }

  /** Gives up the queue, unless a turn has arrived that no one else will see to. */
  private boolean tryToRest() {
    active.set(false);
    return arrivals.isEmpty() || !active.compareAndSet(false, true);
  }

  /** With no executor left, the coroutines clean up on the thread that found that out. */
  private void abandonAll(RejectedExecutionException refusal) {
    if (!submitted.getAndSet(false)) {
      return;
    }
    thread = FiberThread.currentDriver();
    do {
      for (Job<?> job; (job = next()) != null; ) {
        job.markToBeClosed(refusal);
        giveTurn(job, false);
      }
    } while (!tryToRest());
  }
}
