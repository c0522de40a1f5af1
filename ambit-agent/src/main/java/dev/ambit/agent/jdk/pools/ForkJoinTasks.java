package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.operations.Abort;
import dev.ambit.engine.operations.Interruption;
import java.util.concurrent.Delayed;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A fork-join task has a token from when it is pushed or invoked until it runs. One without a token
 * runs in the root, even on a thread that only helps while it waits for a task of its own.
 */
@InJavaBase
public final class ForkJoinTasks {
  static final Attachment TOKEN = Attachment.on("java.util.concurrent.ForkJoinTask");

  private ForkJoinTasks() {}

  /** Called with the queue locked, so it must not throw. */
  public static void pushing(@Nullable Object task, @Nullable Object pool) {
    if (task == null) {
      return;
    }
    try {
      Frame frame = ThreadCell.mine().capture();
      Object earlier = TOKEN.get(task);
      // A timer that falls due keeps the ticket that it was scheduled with.
      if (earlier != null && !(task instanceof ScheduledFuture)) {
        abandoned(task);
        earlier = null;
      }
      if (frame != null && earlier == null && !VirtualThreadScheduler.is(pool)) {
        TOKEN.set(task, Handoff.issue(frame));
      }
    } catch (VirtualMachineError exhausted) {
      // The task runs in the root.
    }
  }

  public static void pushing(@Nullable Object task) {
    pushing(task, null);
  }

  public static void scheduling(Delayed task, long period) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null && period == 0) {
      TOKEN.set(task, Timers.ticket(frame, task.getDelay(TimeUnit.NANOSECONDS)));
    }
  }

  /** A task that is run directly is in its caller's scope, unless it was taken from a queue. */
  public static void invoking(Object task) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null && TOKEN.get(task) == null) {
      TOKEN.set(task, frame);
    }
  }

  public static @Nullable Object enter(Object task) {
    ThreadCell cell = ThreadCell.mine();
    Ticket enclosing = cell.running;
    Object token = TOKEN.take(task);
    Object saved = Handoff.enter(cell, token);
    if (enclosing != null && !enclosing.holdsOperationOf(cell.frame)) {
      Interruption.fence(cell);
    }
    if (token instanceof Ticket ticket) {
      // Any thread may help while it waits, even an event loop's.
      boolean mayInterrupt =
          saved == ticket && Thread.currentThread() instanceof ForkJoinWorkerThread;
      Abort.mayBegin(cell, mayInterrupt ? ticket : null, task);
    }
    return saved;
  }

  public static void abandoned(@Nullable Object task) {
    if (task != null) {
      Handoff.dropUnderLock(TOKEN.take(task));
    }
  }

  /** A task that is no longer done has been reinitialised, and its token is for its next run. */
  public static void completedByHand(ForkJoinTask<?> task) {
    if (task.isDone()) {
      abandoned(task);
    }
  }

  public static void unforked(Object task, boolean wasQueued) {
    if (wasQueued) {
      abandoned(task);
    }
  }

  /** A task that was taken out to be run by hand, or never, keeps its scope but not its hold. */
  public static void polled(@Nullable Object task) {
    if (task != null && TOKEN.get(task) instanceof Ticket ticket) {
      TOKEN.set(task, ticket.peek());
      Handoff.drop(ticket);
    }
  }
}
