package dev.ambit.engine;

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
 * outer exit repairs an inner one that a stack overflow prevented.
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
    Ticket holder = null;
    if (token instanceof Ticket ticket) {
      frame = ticket.redeem();
      holder = ticket;
    } else {
      frame = (Frame) token;
      if (frame != null && needsHold(cell, frame)) {
        holder = Ticket.waiting(frame);
      }
    }
    if (frame == null || holder == null || !holder.beginRun(frame, outer)) {
      holder = null;
    }
    try {
      cell.switchTo(frame);
    } catch (Throwable overflow) {
      cell.frame = outer;
      if (holder != null) {
        holder.takeHold().release();
      }
      throw overflow;
    }
    return holder == null ? outer : holder;
  }

  private static boolean needsHold(Cell cell, Frame frame) {
    OperationState operation = frame.scope.operation();
    return operation != null && operation != cell.heldByResumer;
  }

  /** Undoes an {@link #enter}, on the same thread. */
  public static void exit(@Nullable Object saved) {
    exit(Cell.current(), saved);
  }

  /** As {@link #exit(Object)}, for a caller that has the current cell at hand. */
  public static void exit(Cell cell, @Nullable Object saved) {
    if (saved instanceof Ticket holder) {
      try {
        cell.switchTo(holder.takeOuter());
      } finally {
        holder.takeHold().release();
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
    if (Frame.scopeOf(outer) == scope) {
      return new Visit(
          cell,
          outer,
          true,
          outer != null && needsHold(cell, outer) ? OperationState.tryHold(outer) : null);
    }
    return new Visit(cell, enter(cell, scope.frameFor(cell)), false, null);
  }

  /** Ends a visit; null stands for one that failed to begin. */
  public static void endVisit(@Nullable Object begun) {
    if (begun instanceof Visit visit) {
      Cell cell = visit.cell;
      if (!visit.stayed || (cell.frame instanceof EnteredFrame inner && isStray(inner, visit))) {
        exit(cell, visit.saved);
      }
      if (visit.held != null) {
        visit.held.release();
      }
    }
  }

  /** Whether an entry was opened during a visit and never closed. */
  private static boolean isStray(EnteredFrame inner, Visit visit) {
    return !(visit.saved instanceof EnteredFrame outer) || outer.entry != inner.entry;
  }

  private record Visit(
      Cell cell, @Nullable Object saved, boolean stayed, @Nullable OperationState held) {}
}
