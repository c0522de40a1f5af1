package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.rules.Backlog;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * The submitting side of a thread pool; {@link Shift} is the working side.
 *
 * <p>A pool and its queue see the user's own task, which may be queued many times at once, so each
 * submission's token travels beside it: on the worker for a worker's first task, in the node of a
 * {@linkplain NodeTokens linked queue}, beside an {@linkplain ArrayQueues array queue}, on a
 * {@linkplain Timers scheduled task}, and for any other queue in a {@link Ledger}.
 */
@InJavaBase
public final class Pools {
  // Written at start-up, before there are other threads.
  private static boolean linkedQueuesHooked;
  private static boolean arrayQueuesHooked;

  /** Attached to one of the JDK's queues that a pool uses through a {@link Ledger}. */
  public static final Object HAS_LEDGER = new Object();

  private Pools() {}

  /** Says which of the usual queues can carry tokens. */
  public static void queuesHooked(boolean linked, boolean array) {
    linkedQueuesHooked = linked;
    arrayQueuesHooked = array;
  }

  /** For a pool's linked queue that adds each task as it is offered, and returns it as it is. */
  public static void constructedLinked(LinkedBlockingQueue<?> queue) {
    if (linkedQueuesHooked) {
      LinkedQueues.carryTokens(queue);
    }
  }

  public static void constructed(Object queue) {
    if (queue.getClass() == LinkedBlockingQueue.class) {
      constructedLinked((LinkedBlockingQueue<?>) queue);
    } else if (queue.getClass() == ArrayBlockingQueue.class && arrayQueuesHooked) {
      ArrayQueues.carryTokens(queue);
    } else {
      LinkedDeques.carryTokensIfPlain(queue);
    }
    mark(queue);
  }

  /** Takes a queue from the rules for queues in general, which look at its attachment. */
  public static void mark(Object queue) {
    Attachment place = Attachment.of(queue);
    boolean carries = carriesTokens(queue);
    if (!(carries && place.offset() >= 0) && !Timers.isScheduledQueue(queue) && isJdks(queue)) {
      place.take(queue);
      place.setIfAbsent(queue, carries ? true : HAS_LEDGER);
    }
  }

  private static boolean isJdks(Object queue) {
    Class<?> type = queue.getClass();
    while (type.getClassLoader() != null && type.getSuperclass() != null) {
      type = type.getSuperclass();
    }
    return BlockingQueue.class.isAssignableFrom(type);
  }

  private static boolean carriesTokens(Object queue) {
    return LinkedQueues.carriesTokens(queue)
        || ArrayQueues.carriesTokens(queue)
        || LinkedDeques.carriesTokens(queue);
  }

  /** Returns a queue's ledger, or null if its tasks carry their own tokens. */
  static @Nullable Ledger ledgerOf(Collection<?> queue) {
    return carriesTokens(queue) || Timers.isScheduledQueue(queue) ? null : Ledger.of(queue);
  }

  private static @Nullable Ledger usedLedgerOf(Collection<?> queue) {
    return Ledger.anyUsed() ? ledgerOf(queue) : null;
  }

  /** Returns what {@link #offered} or {@link #offerFailed} needs. */
  public static @Nullable Object offering(Collection<?> queue, Object task) {
    if (carriesTokens(queue)) {
      return null;
    }
    ThreadCell cell = ThreadCell.mine();
    Frame frame = cell.capture();
    Ledger ledger = frame == null ? usedLedgerOf(queue) : ledgerOf(queue);
    Ledger.Entry entry = ledger == null ? null : ledger.offering(task, frame);
    if (entry != null) {
      cell.offering = entry;
    }
    return entry;
  }

  /** As {@link #offering}, from inside the queue: any code may add to a pool's. */
  public static @Nullable Object offeringDirectly(Collection<?> queue, @Nullable Object task) {
    boolean noted = ThreadCell.mine().offering instanceof Ledger.Entry entry && entry.isIn(queue);
    return noted || task == null ? null : offering(queue, task);
  }

  /**
   * Returns whether a thread is offering a task to a pool's queue, which may delegate to another.
   */
  public static boolean isOffering(ThreadCell cell, Object task) {
    return cell.offering instanceof Ledger.Entry entry && entry.isFor(task);
  }

  /** Returns null, since nothing is then left to undo. */
  public static @Nullable Object offered(@Nullable Object offer, boolean accepted) {
    if (offer instanceof Ledger.Entry entry) {
      ThreadCell.mine().offering = null;
      entry.settle(accepted);
    }
    return null;
  }

  public static void offerFailed(@Nullable Object offer) {
    offered(offer, false);
  }

  /** A handler of the user's may put the task in the queue itself, so that counts as an offer. */
  public static @Nullable Object rejecting(Collection<?> queue, Object task, Object handler) {
    if (handler.getClass() == ThreadPoolExecutor.DiscardPolicy.class) {
      Backlog.strand(task);
    }
    return handler.getClass().getClassLoader() == null ? null : offering(queue, task);
  }

  public static void rejectionHandled(@Nullable Object offer) {
    if (offer instanceof Ledger.Entry entry) {
      ThreadCell.mine().offering = null;
      entry.settleByLooking();
    }
  }

  public static void removed(Collection<?> queue, @Nullable Object task, boolean wasQueued) {
    if (wasQueued) {
      polled(queue, task);
    }
  }

  public static void polled(Collection<?> queue, @Nullable Object task) {
    Backlog.strand(task);
    Ledger ledger = usedLedgerOf(queue);
    if (ledger != null && task != null) {
      ledger.removed(task);
    }
  }

  public static void drained(Collection<?> queue, List<?> tasks) {
    for (Object task : tasks) {
      polled(queue, task);
    }
  }

  /** Called in the root, with what entering it saved: the submitter's frame. */
  public static void workerMade(Object worker, @Nullable Object firstTask, @Nullable Object saved) {
    if (firstTask != null && saved instanceof Frame submitter) {
      Attachment.of(worker).set(worker, FutureTasks.issue(firstTask, Frame.captured(submitter)));
    }
  }

  public static void workerFailed(@Nullable Object worker) {
    if (worker != null) {
      Handoff.drop(Attachment.of(worker).take(worker));
    }
  }
}
