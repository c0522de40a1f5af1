package dev.ambit.engine.operations;

import dev.ambit.engine.Host;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.support.Alarm;
import dev.ambit.engine.support.Background;
import dev.ambit.engine.support.Chain;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The threads of the pools that the agent knows, through which an abort finds running and waiting
 * tasks. Event loops and worker loops are not among them.
 *
 * <p>The aborting thread searches at once, except in long queues: under overload there are many
 * aborts and long queues together, and the work would be their product. A second search follows in
 * the background, one for all the aborts before it. That also finds a task which began just as the
 * first went by, since beginning has no fence.
 */
public final class PoolWorkers {
  private static final int SHORT_QUEUE = 1_000;

  /** The background spends at most one part in this many of its time on searching. */
  private static final int RESTRAINT = 10;

  private static final Chain<Worker> WORKERS = new Chain<>();

  /** The pools whose workers have been made and have yet to join. */
  private static final Chain<Waiting> EXPECTED = new Chain<>();

  /** The tasks that wait in one pool. */
  public abstract static class Waiting {
    /** The pool or its queue. */
    protected final Object place;

    protected Waiting(Object place) {
      this.place = place;
    }

    /** Returns about how many there are. */
    protected abstract long count();

    /** Passes on each task that has a token, with that token. */
    protected abstract void forEach(BiConsumer<Object, Object> reader);
  }

  private record Worker(Thread thread, Cell cell, Waiting waiting) {}

  /** Made at the first abort. */
  private static final class Later {
    static final Alarm SEARCH = new Alarm(TimeUnit.MILLISECONDS.toNanos(10), Later::search);

    /** Only the alarm touches it. */
    private static long notBefore = System.nanoTime();

    private static void search() {
      long start = System.nanoTime();
      if (start - notBefore < 0) {
        SEARCH.set();
        return;
      }
      PoolWorkers.search(Long.MAX_VALUE);
      notBefore =
          start + Math.min(RESTRAINT * (System.nanoTime() - start), TimeUnit.SECONDS.toNanos(1));
    }
  }

  private PoolWorkers() {}

  /** Shows a pool's tasks until the result is run, for the time that a new worker takes to join. */
  public static @Nullable Runnable expect(Waiting waiting) {
    return EXPECTED.addRemovable(waiting);
  }

  /** Adds the calling thread, and returns what {@link #leave} needs. */
  public static @Nullable Object join(Waiting waiting) {
    Thread thread = Thread.currentThread();
    return Background.owns(thread)
        ? null
        : WORKERS.add(new Worker(thread, Cell.current(), waiting));
  }

  @SuppressWarnings("unchecked") // It is what join returned.
  public static void leave(@Nullable Object joined) {
    if (joined != null) {
      WORKERS.remove((Chain.Link<Worker>) joined);
    }
  }

  /** Stops the tasks of every operation that has been aborted. */
  static void stopAbortedTasks() {
    if (Host.AGENT) {
      Later.SEARCH.set();
      search(SHORT_QUEUE);
    }
  }

  private static void search(long longestQueue) {
    Set<Object> searched = Collections.newSetFromMap(new IdentityHashMap<>());
    // First, since a worker joins before it stops being expected.
    List<Waiting> pools = EXPECTED.snapshot();
    for (Worker worker : WORKERS.snapshot()) {
      stopRunning(worker);
      pools.add(worker.waiting);
    }
    for (Waiting pool : pools) {
      try {
        if (searched.add(pool.place) && pool.count() <= longestQueue) {
          pool.forEach(PoolWorkers::stopWaiting);
        }
      } catch (RuntimeException unlistable) {
        // A user's queue need not support this. Its tasks are stopped when their turn comes.
      }
    }
  }

  /** Reads another thread's list without a lock: a ticket that has ended only cuts it short. */
  private static void stopRunning(Worker worker) {
    for (Ticket ticket = worker.cell.running; ticket != null; ticket = ticket.enclosing()) {
      Object task = ticket.task();
      OperationState operation = ticket.held();
      if (task != null && operation != null && operation.isAborted()) {
        Anatomy anatomy = Anatomy.of(task);
        if (!anatomy.isSpared()) {
          // First, so that the task cannot finish with a result of its interruption.
          anatomy.cancelIn(operation.scope);
          Interruption.send(worker.thread, worker.cell, ticket);
        }
      }
    }
  }

  private static void stopWaiting(Object task, Object token) {
    Frame frame = token instanceof Ticket ticket ? ticket.peek() : null;
    if (Abort.stops(frame)) {
      Anatomy.of(task).cancelIn(frame);
    }
  }
}
