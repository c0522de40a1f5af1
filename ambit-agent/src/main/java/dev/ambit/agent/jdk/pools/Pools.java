package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.rules.Backlog;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * The submitting side of a thread pool; {@link Shift} is the working side.
 *
 * <p>A pool and its queue see the user's own task, which may be queued many times at once, so each
 * submission's token travels beside it: on the worker for a worker's first task, in the node of a
 * {@linkplain LinkedQueues linked queue}, beside an {@linkplain ArrayQueues array queue}, in a
 * {@link Parcel} where no one can see it, on a {@linkplain Timers scheduled task}, and for any
 * other queue in a {@link Ledger}.
 */
@InJavaBase
public final class Pools {
  /** Attached to one of the JDK's queues that a pool uses through a {@link Ledger}. */
  public static final Object HAS_LEDGER = new Object();

  private Pools() {}

  /** Returns a queue's ledger, or null if its tasks carry their own tokens. */
  static @Nullable Ledger ledgerOf(Collection<?> queue) {
    return WorkQueues.needsLedger(queue) ? Ledger.of(queue) : null;
  }

  private static @Nullable Ledger usedLedgerOf(Collection<?> queue) {
    return Ledger.anyUsed() ? ledgerOf(queue) : null;
  }

  /** Returns what {@link #offered} or {@link #offerFailed} needs. */
  public static @Nullable Object offering(Collection<?> queue, Object task) {
    Object mark = WorkQueues.markOf(queue);
    if (WorkQueues.isCarrying(mark)) {
      return null;
    }
    return mark == WorkQueues.TAKES_PARCELS ? Parcel.of(task) : inLedger(queue, task);
  }

  private static Ledger.@Nullable Entry inLedger(Collection<?> queue, Object task) {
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
    Parcel.offered(offer, accepted);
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
