package dev.ambit.engine.frames;

import dev.ambit.engine.operations.OperationState;
import org.jspecify.annotations.Nullable;

/**
 * Moves a frame from the code that hands work off to the code that runs it.
 *
 * <p>What moves is a <em>token</em>, opaque to callers, and null for the root. One from {@link
 * #capture} is a bare frame: it can be entered many times or never, and holds the operation only
 * while it is entered. One from {@link #issue} stands for work that is queued to run: it holds the
 * operation from now on, and must be either entered or dropped, once.
 *
 * <p>{@link #exit} restores the frame that {@link #enter} saw, whatever happened in between, so an
 * outer exit repairs an inner one that a stack overflow prevented. {@link Ticket} does the same for
 * holds.
 */
public final class Handoff {
  private Handoff() {}

  /** Returns a token for work that may run later, or never: a listener, a stage, a timer. */
  public static @Nullable Object capture() {
    return Cell.current().capture();
  }

  /** Returns a token for work that is about to be queued. */
  public static @Nullable Object issue() {
    return issue(Cell.current().capture());
  }

  /** Returns a token for work that is about to be queued, in a frame that was captured earlier. */
  public static @Nullable Object issue(@Nullable Object captured) {
    if (captured == null) {
      return null;
    }
    Frame frame = (Frame) captured;
    return frame.scope.operation() == null ? frame : Ticket.holding(frame);
  }

  /** Enters a token's frame, and returns what {@link #exit} needs. */
  public static @Nullable Object enter(@Nullable Object token) {
    return enter(Cell.current(), token);
  }

  /** As {@link #enter(Object)}, for a caller that has the current cell at hand. */
  public static @Nullable Object enter(Cell cell, @Nullable Object token) {
    Frame outer = cell.frame;
    Frame frame;
    Ticket holder;
    if (token instanceof Ticket ticket) {
      frame = ticket.redeem();
      holder = frame != null && ticket.beginRunUnlessCovered(cell, frame) ? ticket : null;
    } else {
      frame = WeakFrame.resolve((Frame) token);
      holder =
          frame == null || !needsHold(cell, frame) ? null : Ticket.holdWhileRunning(cell, frame);
    }
    Object saved = holder == null ? outer : holder;
    try {
      cell.switchTo(frame);
    } catch (Throwable overflow) {
      cell.frame = outer;
      exit(cell, saved);
      throw overflow;
    }
    return saved;
  }

  /** A hold that this thread's enclosing work already has will outlast the new work. */
  private static boolean needsHold(Cell cell, Frame frame) {
    OperationState operation = frame.scope.operation();
    return operation != null
        && operation != cell.heldByResumer
        && !Ticket.runningWorkHolds(cell, operation);
  }

  /** Undoes an {@link #enter}, on the same thread. */
  public static void exit(@Nullable Object saved) {
    exit(Cell.current(), saved);
  }

  /** As {@link #exit(Object)}, for a caller that has the current cell at hand. */
  public static void exit(Cell cell, @Nullable Object saved) {
    if (saved instanceof Ticket holder) {
      try {
        cell.switchTo(holder.outer());
      } finally {
        holder.endRun(cell);
      }
    } else {
      cell.switchTo((Frame) saved);
    }
  }

  /** Enters the root, and returns what {@link #exit} needs. */
  public static @Nullable Object enterRoot() {
    return enter(null);
  }

  /** Gives up a token whose work will not run. May end its operation on this thread. */
  public static void drop(@Nullable Object token) {
    OperationState held = token instanceof Ticket ticket ? ticket.cancel() : null;
    if (held != null) {
      held.release();
    }
  }

  /** As {@link #drop}, for a caller that holds a lock: an end runs on another thread. */
  public static void dropUnderLock(@Nullable Object token) {
    OperationState held = token instanceof Ticket ticket ? ticket.cancel() : null;
    if (held != null) {
      held.releaseUnderLock();
    }
  }

  /**
   * Enters a scope by hand, and returns what {@link #endVisit} needs. Unlike a hand-off, a visit to
   * the current scope is an ordinary call: what it writes to task values stays.
   */
  public static Object visit(ScopeState scope) {
    Cell cell = Cell.current();
    Frame outer = cell.frame;
    boolean stays = Frame.scopeOf(outer) == scope;
    return new Visit(
        cell, outer, stays, enter(cell, stays ? outer : EnteredFrame.chosen(scope, cell)));
  }

  /** Ends a visit; null stands for one that failed to begin. */
  public static void endVisit(@Nullable Object begun) {
    if (begun instanceof Visit visit) {
      Cell cell = visit.cell;
      if (!visit.stays || !isSameStay(cell.frame, visit.outer)) {
        exit(cell, visit.saved);
      } else if (visit.saved instanceof Ticket holder) {
        holder.endRun(cell);
      }
    }
  }

  /** Whether two frames differ in task values at most, so that no entry was left open. */
  private static boolean isSameStay(@Nullable Frame inner, @Nullable Frame outer) {
    return inner instanceof EnteredFrame entered
        ? outer instanceof EnteredFrame before && before.entry == entered.entry
        : Frame.scopeOf(inner) == Frame.scopeOf(outer);
  }

  private record Visit(Cell cell, @Nullable Frame outer, boolean stays, @Nullable Object saved) {}
}
