package dev.ambit.agent.workers;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.frames.WeakFrame;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One submission of a task, its referent, to a queue or an executor that is not a known pool.
 *
 * <p>Nothing promises that such a task will be seen to run: the queue may be a list of callbacks,
 * or be emptied unseen. So an errand lasts only while there is reason to expect it. It holds its
 * operation for good only on a {@link Route} where some task has been seen to run, and it lapses
 * when its task has long been missing from its queue, or its executor has terminated.
 */
@InJavaBase
public final class Errand extends WeakReference<Object> {
  /**
   * How long an errand holds its operation on a route where no task has ever been seen to run, and
   * how long its task may be out of its queue, in some worker's batch, before it has to run.
   */
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** What has become of the tasks given to one queue, or to one class of executor. */
  static final class Route {
    private final boolean isExecutor;

    // Any thread writes these, and a stale read costs at most one trial.
    private boolean runs;
    private boolean failedTrial;

    Route(boolean isExecutor) {
      this.isExecutor = isExecutor;
    }

    boolean holds(boolean likelyToRun) {
      return runs || (likelyToRun && !failedTrial);
    }

    boolean isProven() {
      return runs;
    }

    void prove() {
      runs = true;
    }
  }

  final int hash;
  final int kind;
  final Route route;

  /** The next older errand of the same hash. Guarded by its stripe in {@link Errands}. */
  @Nullable Errand older;

  /** The thread that has got the task from its queue. Guarded as {@link #older} is. */
  private @Nullable ThreadCell taker;

  /** Whether the call that submits it has returned. */
  volatile boolean settled;

  private volatile @Nullable WeakReference<Object> keeper;

  // Guarded by this. The ticket is null for the root, and once it has been taken.
  private @Nullable Ticket ticket;
  private boolean holds;

  // Only the audit touches these.
  private long age;
  private long missingFor;
  private boolean weak;

  Errand(Object task, @Nullable Frame frame, @Nullable Object keeper, Route route, boolean holds) {
    super(task);
    this.hash = System.identityHashCode(task);
    this.kind = Errands.kindOf(task);
    this.route = route;
    this.keeper = keeper == null ? null : new WeakReference<>(keeper);
    this.holds = holds;
    this.ticket = frame == null ? null : holds ? Ticket.holding(frame) : Ticket.waiting(frame);
  }

  /** Notes the queue that an executor has put the task in, which can be asked if it is there. */
  void keptIn(Collection<?> queue) {
    keeper = new WeakReference<>(queue);
  }

  boolean waitsIn(Object queue) {
    WeakReference<Object> known = keeper;
    return taker == null && known != null && known.refersTo(queue);
  }

  /** What comes out of a queue whose tasks have never run is probably not going to either. */
  void handTo(ThreadCell thread) {
    taker = thread;
    if (!route.runs && !isHolding()) {
      weaken();
    }
  }

  private synchronized boolean isHolding() {
    return holds;
  }

  boolean wasHandedTo(ThreadCell thread) {
    return taker == thread;
  }

  /** Returns whether a thread that did not get the task from a queue may run it by this errand. */
  boolean isOpenTo(ThreadCell runner, boolean takesTasks) {
    ScopeState current = Frame.scopeOf(runner.frame);
    return route.isExecutor
        && (takesTasks || current == ScopeState.ROOT || current == Frame.scopeOf(frame()));
  }

  synchronized @Nullable Frame frame() {
    return ticket == null ? null : ticket.peek();
  }

  /** Returns the token to run the task with, or to drop. Only the first call gets it. */
  synchronized @Nullable Ticket take() {
    Ticket taken = ticket;
    ticket = null;
    return taken;
  }

  /** Makes it hold its operation, now that a loop is seen to serve its queue. */
  synchronized void hold() {
    Frame frame = frame();
    if (frame != null && !holds) {
      holds = true;
      ticket = Ticket.holding(frame);
    }
  }

  private synchronized void weaken() {
    Ticket strong = ticket;
    Frame frame = frame();
    if (frame != null) {
      holds = false;
      ticket = Ticket.waiting(new WeakFrame(frame));
      Handoff.dropUnderLock(strong);
    }
  }

  /**
   * Returns whether the task can no longer be expected to run. Calls foreign code.
   *
   * @param elapsed the time since the last audit
   * @param listed the contents of each queue that this audit has looked at
   */
  boolean hasLapsed(long elapsed, IdentityHashMap<Object, Set<Object>> listed) {
    Object task = get();
    WeakReference<Object> known = keeper;
    Object place = known == null ? null : known.get();
    age += settled ? elapsed : 0;
    if (task == null || (task instanceof FutureTask<?> future && future.isCancelled())) {
      return true;
    }
    if (age <= elapsed) {
      return false;
    }
    if (!weak && !route.runs && (age > GRACE_NANOS || !isHolding())) {
      weak = true;
      route.failedTrial = true;
      weaken();
    }
    missingFor = known != null && isMissing(task, place, listed) ? missingFor + elapsed : 0;
    return missingFor > GRACE_NANOS || (missingFor > 0 && place instanceof ExecutorService);
  }

  private static boolean isMissing(
      Object task, @Nullable Object place, IdentityHashMap<Object, Set<Object>> listed) {
    try {
      if (place instanceof ExecutorService service) {
        return service.isTerminated();
      }
      if (!(place instanceof Collection<?> queue)) {
        return place == null;
      }
      Set<Object> contents = listed.get(place);
      if (contents == null) {
        contents = Collections.newSetFromMap(new IdentityHashMap<>());
        Collections.addAll(contents, queue.toArray());
        listed.put(place, contents);
      }
      return !contents.contains(task);
    } catch (RuntimeException unsupported) {
      // A container's executor throws from the methods of its life cycle.
      return false;
    }
  }
}
