package dev.ambit.engine.frames;

import dev.ambit.engine.operations.Meter;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.support.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A token that works once. Whoever redeems it first, the thread that runs the work or one that
 * cancels it, gets the frame and the hold. While the work runs, the ticket also remembers where its
 * thread came from, so that starting queued work allocates nothing. Afterwards it keeps nothing.
 *
 * <p>The tickets of the work that is running on a thread form a list on its cell. If a stack
 * overflow keeps inner work from releasing its hold, the enclosing work finds it there and releases
 * it.
 */
public final class Ticket {
  private static final VarHandle CONTENT =
      Fields.handle(MethodHandles.lookup(), Ticket.class, "content", Object.class);

  /**
   * The frame, which any thread may take through CONTENT. After that it is null or, while a pool
   * runs it, the task: a field for each would make every ticket a quarter larger.
   */
  private @Nullable Object content;

  /** Whether it was counted among its operation's waiting tasks; see {@link Meter}. */
  private boolean counted;

  /** Whether one thread at most will ever try to redeem it, which spares an atomic step. */
  private boolean uncontested;

  // Only the thread that redeemed the ticket writes these.
  private @Nullable OperationState held;
  private @Nullable Frame outer;
  private @Nullable Ticket enclosing;
  private boolean running;

  private Ticket(@Nullable Frame frame) {
    this.content = frame;
  }

  /** Returns a ticket for queued work, which holds the frame's operation from now on. */
  public static Ticket holding(Frame frame) {
    Ticket ticket = new Ticket(frame);
    ticket.held = OperationState.tryHold(frame);
    ticket.counted = Meter.queued(frame);
    return ticket;
  }

  /** Promises that only whoever takes this ticket from its one place will redeem or cancel it. */
  public void keepInOnePlace() {
    uncontested = true;
  }

  /** Returns a ticket for a timer, which holds the frame's operation only while it runs. */
  public static Ticket waiting(Frame frame) {
    return new Ticket(frame);
  }

  /** Returns the frame without redeeming it; null once it has been redeemed. */
  public @Nullable Frame peek() {
    return content instanceof Frame frame ? WeakFrame.resolve(frame) : null;
  }

  @Nullable Frame redeem() {
    Object seen = content;
    if (!(seen instanceof Frame taken)) {
      return null;
    } else if (uncontested) {
      content = null;
    } else if (!CONTENT.compareAndSet(this, seen, (Object) null)) {
      return null;
    }
    if (counted) {
      Meter.leftQueue(taken);
    }
    return taken instanceof WeakFrame weak ? weak.take() : taken;
  }

  /** Holds a frame's operation for work that begins now; returns null if it has ended. */
  static @Nullable Ticket holdWhileRunning(Cell cell, Frame frame) {
    Ticket ticket = new Ticket(null);
    return ticket.beginRun(cell, frame) ? ticket : null;
  }

  /**
   * As {@link #beginRun}, but if the work that encloses this holds the same operation, as when a
   * worker joins its own fork, gives up the ticket's hold at once. That cannot be the last.
   */
  boolean beginRunUnlessCovered(Cell cell, Frame redeemed) {
    Meter.taskBegins(redeemed);
    OperationState operation = held;
    if (operation == null || !runningWorkHolds(cell, operation)) {
      return beginRun(cell, redeemed);
    }
    operation.countDown();
    held = null;
    return false;
  }

  /** Returns whether the redeemer holds an operation, and if so puts the ticket on its cell. */
  private boolean beginRun(Cell cell, Frame redeemed) {
    if (held == null) {
      held = OperationState.tryHold(redeemed);
      if (held == null) {
        return false;
      }
    }
    outer = cell.frame;
    enclosing = cell.running;
    cell.running = this;
    running = true;
    return true;
  }

  /** Returns whether the innermost running work on a cell's thread holds an operation. */
  static boolean runningWorkHolds(Cell cell, OperationState operation) {
    return cell.running != null && cell.running.held == operation;
  }

  /**
   * Gives up the hold of a thread's innermost running work, if it is on this operation, and returns
   * that work's ticket. The caller must have another hold.
   */
  public static @Nullable Ticket letGo(Cell cell, OperationState operation) {
    Ticket top = cell.running;
    if (top == null || top.held != operation) {
      return null;
    }
    operation.countDown();
    top.held = null;
    return top;
  }

  /** Undoes {@link #letGo}, unless the work or the frame's operation has ended. */
  public void holdAgain(Frame resumed) {
    if (running) {
      held = OperationState.tryHold(resumed);
    }
  }

  /** Notes the pool's task that this runs, which an abort may then interrupt. */
  public void setTask(Object task) {
    content = task;
  }

  public @Nullable Object task() {
    Object seen = content;
    return seen instanceof Frame ? null : seen;
  }

  public @Nullable OperationState held() {
    return held;
  }

  /** Returns whether this holds the operation that a frame is part of. */
  public boolean holdsOperationOf(@Nullable Frame frame) {
    return frame != null && held == frame.scope.operation() && held != null;
  }

  public @Nullable Ticket enclosing() {
    return enclosing;
  }

  @Nullable Frame outer() {
    return outer;
  }

  /** Releases this ticket's hold, and first those of inner work that failed to release its own. */
  void endRun(Cell cell) {
    if (running) {
      endRunsInside(cell, enclosing);
    }
  }

  /** Releases the holds of all work on a thread that began after the given ticket's, or of all. */
  public static void endRunsInside(Cell cell, @Nullable Ticket kept) {
    for (Ticket top; (top = cell.running) != kept && top != null; ) {
      OperationState operation = top.held;
      top.content = null;
      // Only calls can overflow the stack, so the count and the list always change together.
      boolean wasLast = operation != null && operation.countDown();
      cell.running = top.enclosing;
      top.enclosing = null;
      top.outer = null;
      top.held = null;
      top.running = false;
      cell.settleInterruption();
      if (operation != null && wasLast) {
        operation.endUnlessHeld();
      }
    }
  }

  /** Redeems the ticket unused, and returns the operation that the caller must release, if any. */
  @Nullable OperationState cancel() {
    if (redeem() == null) {
      return null;
    }
    OperationState operation = held;
    held = null;
    return operation;
  }
}
