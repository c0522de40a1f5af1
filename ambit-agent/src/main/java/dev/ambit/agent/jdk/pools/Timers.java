package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.jdk.threads.Threads;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.Frame;
import dev.ambit.engine.Handoff;
import dev.ambit.engine.Ticket;
import java.util.TimerTask;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that run once, after a delay. Each is an object of its own, so its ticket is kept on it.
 */
@InJavaBase
public final class Timers {
  private static final Attachment TIMER_TASK = Attachment.on("java.util.TimerTask");

  /** For what a scheduled pool's {@code decorateTask} returns, if that is no {@code FutureTask}. */
  private static final Attachment DECORATED = Attachment.inTable();

  private Timers() {}

  /** A task that is due is queued to run, and holds its operation; one that must wait does not. */
  public static Ticket ticket(Frame frame, boolean due) {
    return due ? Ticket.holding(frame) : Ticket.waiting(frame);
  }

  static boolean isScheduledQueue(Object queue) {
    return queue
        .getClass()
        .getName()
        .equals("java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue");
  }

  private static Attachment ticketOf(Object scheduled) {
    return scheduled instanceof FutureTask ? FutureTasks.TICKET : DECORATED;
  }

  public static void scheduled(@Nullable Object queued, Object future, long delay) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null && queued != null) {
      Ticket ticket = ticket(frame, delay <= 0);
      ticketOf(queued).set(queued, ticket);
      if (future != queued) {
        FutureTasks.TICKET.set(future, ticket);
      }
    }
  }

  public static void rejected(Object queued) {
    Handoff.drop(ticketOf(queued).take(queued));
  }

  /** The queue gives a task the index -1 when it leaves, by whatever way. */
  public static void moved(Object queued, int index) {
    Object ticket = index < 0 ? ticketOf(queued).take(queued) : null;
    if (ticket != null) {
      Shift.leftQueue(ticket);
    }
  }

  public static void timerTaskAdded(TimerTask task, long time, long period) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null && period == 0) {
      TIMER_TASK.set(task, ticket(frame, time <= System.currentTimeMillis()));
    }
  }

  public static void timerTaskCancelled(TimerTask task, boolean willNotRun) {
    if (willNotRun) {
      Handoff.drop(TIMER_TASK.take(task));
    }
  }

  public static void timerCleared(@Nullable TimerTask[] tasks) {
    for (TimerTask task : tasks) {
      if (task != null) {
        Handoff.dropUnderLock(TIMER_TASK.take(task));
      }
    }
  }

  public static void runTimerTask(TimerTask task) {
    Object saved = Handoff.enter(TIMER_TASK.take(task));
    try {
      task.run();
    } catch (Throwable thrown) {
      Threads.failed(thrown);
      throw thrown;
    } finally {
      Handoff.exit(saved);
    }
  }
}
