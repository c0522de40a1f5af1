package dev.ambit.agent.workers;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.frames.WeakFrame;
import dev.ambit.engine.operations.Interruption;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.operations.Shield;
import org.jspecify.annotations.Nullable;

/**
 * A stay in the root, by a thread that may come back to the scope that it left. Once it has let go,
 * it neither holds that scope's operation nor keeps the scope. Only that thread touches it.
 */
@InJavaBase
final class Absence {
  private final ThreadCell cell;

  /** Weak once it has let go. */
  private Frame left;

  // What held the operation before it let go.
  private @Nullable Ticket task;
  private boolean threadHeld;

  private @Nullable Runnable stopInterrupting;

  /** Stands in for those holds for a moment; see {@link Lingering}. */
  private @Nullable Ticket lingering;

  /** Leaves the current frame, which is given. */
  Absence(ThreadCell cell, Frame current) {
    this.cell = cell;
    this.left = current;
    cell.switchTo(null);
    Interruption.fence(cell);
  }

  /**
   * Stops holding and keeping the scope. An end that this brings about runs on another thread, as
   * the caller may hold the application's locks.
   *
   * @param interruptible whether cancelling the operation should still interrupt its thread
   * @param lingers whether the operation must not end at once, as the thread may soon be back
   */
  void letGo(boolean interruptible, boolean lingers) {
    Frame frame = left;
    if (hasLetGo()) {
      return;
    }
    left = new WeakFrame(frame);
    boolean atHome = cell.loosenHome(frame.scope);
    OperationState operation = frame.scope.operation();
    if (operation == null) {
      return;
    }
    Ticket last = Ticket.holding(frame);
    task = operation.hasEnded() ? null : Ticket.letGo(cell, operation);
    threadHeld = atHome && cell.releaseHold();
    if (threadHeld && interruptible && !operation.isCancelled() && !Shield.covers(frame)) {
      stopInterrupting = operation.onCancel(Thread.currentThread()::interrupt);
    }
    if (lingers && gaveUpHold()) {
      lingering = last;
      Lingering.add(last);
    } else {
      Handoff.dropUnderLock(last);
    }
  }

  boolean hasLetGo() {
    return left instanceof WeakFrame;
  }

  boolean gaveUpHold() {
    return task != null || threadHeld;
  }

  /** Returns the frame that was left, or null if its scope is gone. */
  @Nullable Frame frame() {
    return WeakFrame.resolve(left);
  }

  /** Makes sure that cancelling the operation leaves this thread alone. */
  void disown() {
    if (stopInterrupting != null) {
      stopInterrupting.run();
      stopInterrupting = null;
    }
  }

  /** Goes back, and holds the operation as before. Returns false if the scope is gone. */
  boolean end(boolean interruptible) {
    disown();
    Frame frame = left instanceof WeakFrame weak ? weak.take() : left;
    if (frame == null) {
      return false;
    }
    OperationState operation = frame.scope.operation();
    if (task != null) {
      task.holdAgain(frame);
    }
    if (threadHeld && operation != null) {
      // A thread that is named as the holder is interrupted, at once if it is too late.
      Thread me = Thread.currentThread();
      boolean named = interruptible && !operation.isCancelled() && !Shield.covers(frame);
      cell.hold = operation.tryHoldAs(named ? me : "the loop of thread ".concat(me.getName()));
    }
    Handoff.dropUnderLock(lingering);
    cell.switchTo(frame);
    return true;
  }
}
