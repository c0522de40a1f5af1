package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.jdk.threads.Threads;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.frames.WeakFrame;
import dev.ambit.engine.operations.Abort;
import java.util.TimerTask;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that run once, after a delay. Each is an object of its own, so its ticket is kept on it.
 */
@InJavaBase
public final class Timers {
  private static final Attachment TIMER_TASK = Attachment.on("java.util.TimerTask");

  /** For what a scheduled pool's {@code decorateTask} returns, if that is no {@code FutureTask}. */
  private static final Attachment DECORATED = Attachment.inTable();

  /** Null until a class is known to have such a task. */
  private static volatile @Nullable ClassValue<Boolean> periodic;

  private Timers() {}

  /** Says which classes of task will run in the root, so that their timers need keep no scope. */
  public static void periodicTasksAre(ClassValue<Boolean> types) {
    periodic = types;
  }

  private static boolean isPeriodic(Object task) {
    ClassValue<Boolean> types = periodic;
    return types != null && types.get(task.getClass());
  }

  /**
   * A task that is due is queued to run, and holds its operation; one that must wait does not. The
   * ticket is empty for a timer that has been re-armed for too long; see {@link Rounds}.
   */
  public static Ticket ticket(Frame frame, long delayNanos) {
    Frame next = Rounds.next(frame, delayNanos);
    return delayNanos > 0 || next instanceof WeakFrame
        ? Ticket.waiting(next)
        : Ticket.holding(next);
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

  public static void scheduled(
      Object task, @Nullable Object queued, Object future, long delay, TimeUnit unit) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null && queued != null && !isPeriodic(task)) {
      Ticket ticket = ticket(frame, unit.toNanos(delay));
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
    Shift.leftQueue(index < 0 ? ticketOf(queued).take(queued) : null);
  }

  public static void timerTaskAdded(TimerTask task, long time, long period) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null && period == 0 && !isPeriodic(task)) {
      TIMER_TASK.set(
          task, ticket(frame, TimeUnit.MILLISECONDS.toNanos(time - System.currentTimeMillis())));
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
      Abort.toRun(ThreadCell.mine().frame, task).run();
    } catch (Throwable thrown) {
      Threads.failed(thrown);
      throw thrown;
    } finally {
      Handoff.exit(saved);
    }
  }
}
