package dev.ambit.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A token that works once. Whoever redeems it first, the thread that runs the work or one that
 * cancels it, gets the frame and the hold; after that the ticket keeps nothing.
 */
public final class Ticket {
  private static final VarHandle FRAME =
      Fields.handle(MethodHandles.lookup(), Ticket.class, "frame", Frame.class);

  private final boolean holds;

  /** Null once redeemed. Any thread may take it, through FRAME. */
  private @Nullable Frame frame;

  private Ticket(Frame frame, boolean holds) {
    this.frame = frame;
    this.holds = holds;
  }

  /** Returns a ticket for queued work, which holds the frame's operation from now on. */
  public static Ticket holding(Frame frame) {
    return new Ticket(frame, OperationState.tryHold(frame) != null);
  }

  /** Returns a ticket for a timer, which holds the frame's operation only while it runs. */
  public static Ticket waiting(Frame frame) {
    return new Ticket(frame, false);
  }

  /** Returns the frame without redeeming it; null once it has been redeemed. */
  public @Nullable Frame peek() {
    return frame;
  }

  @Nullable Frame redeem() {
    return (Frame) FRAME.getAndSet(this, (Frame) null);
  }

  /** Returns the operation that the redeemer now holds, if any. */
  @Nullable OperationState takeHold(Frame redeemed) {
    return holds ? redeemed.scope.operation() : OperationState.tryHold(redeemed);
  }

  /** Redeems the ticket unused, and returns the operation that the caller must release, if any. */
  @Nullable OperationState cancel() {
    Frame redeemed = redeem();
    return redeemed != null && holds ? redeemed.scope.operation() : null;
  }
}
