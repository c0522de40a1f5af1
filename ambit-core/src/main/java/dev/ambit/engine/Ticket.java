package dev.ambit.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A token that works once. Whoever redeems it first, the thread that runs the work or one that
 * cancels it, gets the frame and the hold. While the work runs, the ticket also remembers where its
 * thread came from, so that starting queued work allocates nothing. Afterwards it keeps nothing.
 */
public final class Ticket {
  private static final VarHandle FRAME =
      Fields.handle(MethodHandles.lookup(), Ticket.class, "frame", Frame.class);

  /** Null once redeemed. Any thread may take it, through FRAME. */
  private @Nullable Frame frame;

  // Only the thread that redeemed the ticket touches these.
  private @Nullable OperationState held;
  private @Nullable Frame outer;

  private Ticket(Frame frame) {
    this.frame = frame;
  }

  /** Returns a ticket for queued work, which holds the frame's operation from now on. */
  public static Ticket holding(Frame frame) {
    Ticket ticket = new Ticket(frame);
    ticket.held = OperationState.tryHold(frame);
    return ticket;
  }

  /** Returns a ticket for a timer, which holds the frame's operation only while it runs. */
  public static Ticket waiting(Frame frame) {
    return new Ticket(frame);
  }

  /** Returns the frame without redeeming it; null once it has been redeemed. */
  public @Nullable Frame peek() {
    return frame;
  }

  @Nullable Frame redeem() {
    return frame == null ? null : (Frame) FRAME.getAndSet(this, (Frame) null);
  }

  /** Returns whether the redeemer holds an operation, and if so remembers its outer frame. */
  boolean beginRun(Frame redeemed, @Nullable Frame cameFrom) {
    if (held == null) {
      held = OperationState.tryHold(redeemed);
      if (held == null) {
        return false;
      }
    }
    outer = cameFrom;
    return true;
  }

  @Nullable Frame takeOuter() {
    Frame cameFrom = outer;
    outer = null;
    return cameFrom;
  }

  OperationState takeHold() {
    OperationState operation = Objects.requireNonNull(held);
    held = null;
    return operation;
  }

  /** Redeems the ticket unused, and returns the operation that the caller must release, if any. */
  @Nullable OperationState cancel() {
    return redeem() == null || held == null ? null : takeHold();
  }
}
