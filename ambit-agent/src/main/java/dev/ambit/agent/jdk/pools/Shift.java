package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.operations.Abort;
import dev.ambit.engine.operations.PoolWorkers;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * One worker's life in a thread pool. It is in a task's scope from before {@code beforeExecute}
 * until after {@code afterExecute}. Only the worker's thread touches this.
 */
@InJavaBase
public final class Shift {
  private final ThreadCell cell = ThreadCell.mine();

  // What the worker returns to after each task. Only a thread factory can make these non-null.
  private final @Nullable Frame outer = cell.frame;
  private final @Nullable Ticket enclosing = cell.running;

  private final @Nullable Ledger ledger;
  private final @Nullable Runnable leaveLedger;
  private final @Nullable Object joined;

  private Shift(Collection<?> queue) {
    ledger = Pools.ledgerOf(queue);
    leaveLedger = ledger == null ? null : ledger.addWorker(cell);
    joined = WaitingTasks.workerBegins(queue);
  }

  public static Shift begin(Collection<?> queue, Object worker) {
    Shift shift = new Shift(queue);
    shift.cell.pending = Attachment.of(worker).take(worker);
    return shift;
  }

  public static void taking(Shift shift) {
    shift.cell.taking = true;
  }

  /** Called under a queue's lock with the token, if any, of a task that is leaving it. */
  static void leftQueue(@Nullable Object token) {
    if (token == null) {
      return;
    }
    ThreadCell cell = ThreadCell.mine();
    if (cell.taking) {
      cell.pending = token;
    } else {
      Handoff.dropUnderLock(token);
    }
  }

  public static void took(Shift shift, @Nullable Object task) {
    if (shift.ledger != null) {
      // Even a delegating queue's inner one may have left a token, but the ledger decides.
      Object stray = shift.cell.pending;
      shift.cell.pending = task == null ? null : claim(shift.ledger, task, shift.cell);
      shift.cell.taking = false;
      Handoff.drop(stray);
    } else {
      shift.cell.taking = false;
    }
  }

  private static @Nullable Object claim(Ledger ledger, Object task, ThreadCell cell) {
    try {
      return ledger.claim(task, cell);
    } catch (OutOfMemoryError exhausted) {
      // The task is out of the queue, so it must run: in the root. An audit drops its entry.
      return null;
    }
  }

  public static void enterTask(Shift shift) {
    ThreadCell cell = shift.cell;
    Object token = cell.pending;
    if (token != null) {
      cell.pending = null;
    }
    Handoff.enter(cell, token);
  }

  /** Returns what to run in place of the task, whose operation may have been aborted. */
  public static Runnable toRun(Shift shift, Runnable task) {
    return Abort.toRunInPool(shift.cell, shift.enclosing, task);
  }

  /** Does nothing outside a task. */
  public static void leaveTask(Shift shift) {
    try {
      shift.cell.switchTo(shift.outer);
    } finally {
      Ticket.endRunsInside(shift.cell, shift.enclosing);
    }
  }

  public static void end(Shift shift) {
    PoolWorkers.leave(shift.joined);
    shift.cell.taking = false;
    if (shift.leaveLedger != null) {
      shift.leaveLedger.run();
    }
  }
}
