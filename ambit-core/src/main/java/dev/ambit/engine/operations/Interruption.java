package dev.ambit.engine.operations;

import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.support.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * An abort's interrupt of one task on a pool's thread, which must reach nothing else there.
 *
 * <p>It hangs on the thread's cell until the task ends, and the thread settles it at each change of
 * frame: it takes the interrupt back on leaving the aborted work, and raises it again on returning.
 *
 * <p>The sender publishes this and then reads where the thread is; the thread writes where it is
 * and then looks for this. With a fence on each side one of them sees the other, and the lock then
 * orders them. A task's end has its fence already, in the release of its hold. A shield, a worker's
 * loop and another task that runs inside this one call {@link #fence}. A plain change of scope has
 * none, so an interrupt that races with it may be seen there, as {@code Future.cancel}'s would be.
 */
public final class Interruption {
  private static final VarHandle ON_CELL =
      Fields.handle(MethodHandles.lookup(), Cell.class, "interruption", Interruption.class);

  private final Thread thread;
  private final Cell cell;
  private final Ticket ticket;

  /** An earlier one on this thread, which runs one task inside another. */
  private final @Nullable Interruption older;

  // Guarded by this. Neither is set once the task has consumed the interrupt and moved away.
  private boolean owed = true;
  private boolean raised;

  private Interruption(Thread thread, Cell cell, Ticket ticket, @Nullable Interruption older) {
    this.older = older;
    this.thread = thread;
    this.cell = cell;
    this.ticket = ticket;
  }

  /** Interrupts the task of a ticket, unless that has been done. */
  static void send(Thread thread, Cell cell, Ticket ticket) {
    while (true) {
      Interruption newest = cell.interruption;
      for (Interruption sent = newest; sent != null; sent = sent.older) {
        if (sent.ticket == ticket) {
          // The first sender may have missed a return to the task's frame, which has no fence.
          sent.raiseIfExposed();
          return;
        }
      }
      Interruption next = new Interruption(thread, cell, ticket, newest);
      if (ON_CELL.compareAndSet(cell, newest, next)) {
        next.raiseIfExposed();
        forgetEnded(cell);
        return;
      }
    }
  }

  /** After this, a thread that has just left its task's frame cannot be interrupted for it. */
  public static void fence(Cell cell) {
    if (cell.running != null) {
      VarHandle.fullFence();
      cell.settleInterruption();
    }
  }

  /** Called by the thread itself, on its newest. */
  public void settle() {
    for (Interruption each = this; each != null; each = each.older) {
      each.takeBackUnlessExposed();
    }
    for (Interruption each = this; each != null; each = each.older) {
      each.raiseIfExposed();
    }
    forgetEnded(cell);
  }

  private boolean isExposed() {
    Frame frame = cell.frame;
    return ticket.task() != null && ticket.holdsOperationOf(frame) && Abort.stops(frame);
  }

  private synchronized void raiseIfExposed() {
    if (owed && isExposed()) {
      owed = false;
      raised = true;
      thread.interrupt();
    }
  }

  private synchronized void takeBackUnlessExposed() {
    if (raised && !isExposed()) {
      raised = false;
      owed = Thread.interrupted();
    }
  }

  private synchronized boolean isOver() {
    return !raised && ticket.task() == null;
  }

  private static void forgetEnded(Cell cell) {
    for (Interruption newest; (newest = cell.interruption) != null && newest.isOver(); ) {
      ON_CELL.compareAndSet(cell, newest, newest.older);
    }
  }
}
