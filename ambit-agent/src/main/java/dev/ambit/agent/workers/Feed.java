package dev.ambit.agent.workers;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.EnteredFrame;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.operations.OperationState;
import java.lang.ref.WeakReference;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Who feeds one of the JDK's concurrent queues. A queue is its maker's own until any other
 * operation, or the root, adds to it; from then on it is shared. The referent is the owner, and is
 * cleared at that moment, before the foreign element can be taken.
 *
 * <p>A loop on an own queue holds nothing while it waits, since the queue may yet turn out to be
 * shared. So that the operation cannot end between a put and its take, the feed holds it while a
 * loop is attached and more has been put than taken. A put is counted after the fact, while its
 * producer still holds the operation; a take that is counted first only makes the count dip.
 */
@InJavaBase
public final class Feed extends WeakReference<@Nullable Object> {
  /** What is known of the tasks in the queue. */
  final Errand.Route route;

  /** Whether some table follows its tasks. Set before anything else sees the queue. */
  boolean tabled;

  /** Whether a scope has ever put a task in it. Set before that task can be met. */
  boolean carriesTasks;

  /** Tells the inherited work that made the queue from other work; null in a chosen scope. */
  private final @Nullable Object maker;

  // Guarded by this.
  private long backlog;
  private int loops;
  private @Nullable Ticket hold;

  /** For a queue that is shared from the start. */
  Feed() {
    super(null);
    maker = null;
    route = new Errand.Route(false);
  }

  /** For a queue that the calling code has just made in a scope. */
  Feed(ThreadCell cell, Frame frame) {
    super(ownerOf(frame));
    maker = frame instanceof EnteredFrame ? null : workOf(cell);
    route = new Errand.Route(false);
  }

  private static Object ownerOf(@Nullable Frame frame) {
    ScopeState scope = Frame.scopeOf(frame);
    OperationState operation = scope.operation();
    return operation == null ? scope : operation;
  }

  private static Object workOf(ThreadCell cell) {
    return cell.running == null ? cell : cell.running;
  }

  boolean isOwnedBy(@Nullable Frame frame) {
    return refersTo(ownerOf(frame));
  }

  /** Returns whether the thread's present task, and not just its operation, made the queue. */
  boolean wasMadeBy(ThreadCell cell) {
    return maker == workOf(cell);
  }

  /** Called before an element is added. Returns whether the queue is the caller's own. */
  boolean feeding(@Nullable Frame feeder) {
    if (isOwnedBy(feeder)) {
      return true;
    }
    if (!refersTo(null)) {
      clear();
      count(0, 0);
    }
    return false;
  }

  /** Counts elements that came or went, and loops that attached or left. */
  synchronized void count(int elements, int attached) {
    backlog += elements;
    loops += attached;
    Object owner = backlog > 0 && loops > 0 ? get() : null;
    if (!(owner instanceof OperationState operation)) {
      Handoff.dropUnderLock(hold);
      hold = null;
    } else if (hold == null) {
      hold = Ticket.holding(operation.scope);
    }
  }

  /**
   * Returns whether a loop that is about to take will have to wait. If it is the only loop, this
   * also forgets the elements that other code removed.
   */
  boolean mayBeEmpty(Collection<?> queue) {
    long counted;
    synchronized (this) {
      if (loops > 1) {
        return true;
      }
      counted = backlog;
    }
    boolean empty = queue.isEmpty();
    if (empty && counted > 0) {
      forget(counted);
    }
    return empty;
  }

  private synchronized void forget(long elements) {
    if (loops == 1) {
      backlog -= elements;
      count(0, 0);
    }
  }
}
