package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Lets a future that is cancelled in a queue give up its ticket at once. */
@InJavaBase
public final class FutureTasks {
  static final Attachment TICKET = Attachment.on("java.util.concurrent.FutureTask");
  private static final Attachment FIRST_TICKET =
      Attachment.on("java.util.concurrent.CompletableFuture");

  private FutureTasks() {}

  /** Returns the token for a task that the calling code is about to queue. */
  static @Nullable Object issue(Object task) {
    return issue(task, ThreadCell.mine().capture());
  }

  /** As {@link #issue(Object)}, for a token that stays under a queue's lock until it is taken. */
  static @Nullable Object issueUnderLock(Object task) {
    Object token = issue(task);
    if (token instanceof Ticket ticket
        && !(task instanceof FutureTask || task instanceof ForkJoinTask)) {
      ticket.keepInOnePlace();
    }
    return token;
  }

  /** Returns the token for a task that is about to be queued in a frame. */
  public static @Nullable Object issue(Object task, @Nullable Frame frame) {
    if (frame == null || !(task instanceof FutureTask)) {
      Object token = Handoff.issue(frame);
      if (token instanceof Ticket
          && task instanceof ForkJoinTask
          && task instanceof CompletableFuture.AsynchronousCompletionTask) {
        ForkJoinTasks.TOKEN.set(task, token);
      }
      return token;
    }
    Ticket ticket = Ticket.holding(frame);
    TICKET.set(task, ticket);
    return ticket;
  }

  /** Links the future from {@code runAsync} or {@code supplyAsync} to its task's ticket, if any. */
  public static void firstStageQueued(Object future, Object task) {
    if (ForkJoinTasks.TOKEN.get(task) instanceof Ticket ticket) {
      FIRST_TICKET.set(future, ticket);
    }
  }

  /** The task stays in its queue, but will find the future done and run nothing. */
  public static void stageCancelled(Object future, boolean cancelled) {
    if (cancelled) {
      Handoff.drop(FIRST_TICKET.take(future));
    }
  }

  public static void finished(Object future) {
    Handoff.drop(TICKET.take(future));
  }
}
