package dev.ambit.engine.operations;

import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Ticket;
import org.jspecify.annotations.Nullable;

/**
 * Stops the tasks of aborted operations.
 *
 * <p>An operation keeps no list of its tasks, since every hand-off would pay for it. So each task
 * asks as it begins, which is the guarantee; and an abort goes looking for the others, through the
 * {@link PoolWorkers}, so that nobody waits for a turn in a queue only to hear that it was in vain.
 * {@link Anatomy} says what may be done to a task, and {@link Interruption} how to interrupt it.
 */
public final class Abort {
  private static final Runnable NOTHING = new Nothing();

  private static final class Nothing implements Runnable {
    @Override
    public void run() {}
  }

  private Abort() {}

  /** Returns whether work in a frame must stop. */
  public static boolean stops(@Nullable Frame frame) {
    OperationState operation = frame == null ? null : frame.scope.operation();
    return operation != null && operation.isAborted() && !Shield.covers(frame);
  }

  /** Returns what to run for a task that begins in a frame, on a thread not to be interrupted. */
  public static Runnable toRun(@Nullable Frame frame, Runnable task) {
    return !stops(frame) || Anatomy.of(task).cancelIn(frame).mustRun() ? task : NOTHING;
  }

  /**
   * As {@link #toRun}, for a pool's worker that has just entered a task's frame.
   *
   * @param enclosing the thread's innermost running work before that
   */
  public static Runnable toRunInPool(Cell cell, @Nullable Ticket enclosing, Runnable task) {
    Ticket ticket = cell.running;
    return mayBegin(cell, ticket == enclosing ? null : ticket, task) ? task : NOTHING;
  }

  /**
   * As {@link #toRunInPool}, for a task that does nothing once it has been cancelled.
   *
   * @param ticket the task's, if it holds the operation and its thread may be interrupted
   */
  public static boolean mayBegin(Cell cell, @Nullable Ticket ticket, Object task) {
    if (ticket != null && !Shield.covers(cell.frame)) {
      ticket.setTask(task);
    }
    if (!stops(cell.frame)) {
      return true;
    }
    Anatomy anatomy = Anatomy.of(task).cancelIn(cell.frame);
    if (ticket != null && anatomy.beginsInterrupted()) {
      Interruption.send(Thread.currentThread(), cell, ticket);
    }
    return anatomy.mustRun();
  }

  /**
   * Called as the task of {@code supplyAsync} or {@code runAsync} begins, in any executor. It is
   * about to forget its function, which an abort must still be able to judge.
   */
  public static void firstStageBegins(Object task, @Nullable Object function) {
    Cell cell = Cell.current();
    Ticket ticket = cell.running;
    if (ticket != null && function != null && ticket.task() == task) {
      ticket.setTask(function);
    }
    if (stops(cell.frame)) {
      Anatomy.of(task).cancelIn(cell.frame);
    }
  }
}
