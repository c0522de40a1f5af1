package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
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

  /**
   * Where the class could not gain a field, a future has this as its outcome until it has a real
   * one. Nothing reads that field sooner, and a table would cost more than the rest of a hand-off.
   */
  private static final class Pocket {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static final long OUTCOME = UNSAFE.objectFieldOffset(FutureTask.class, "outcome");

    /** Written before the future is queued. */
    @Nullable Ticket ticket;
  }

  private static boolean anyPocket;

  private FutureTasks() {}

  public static @Nullable Object firstOutcome() {
    if (TICKET.offset() >= 0 || ThreadCell.mine().frame == null) {
      return null;
    }
    Pocket pocket = new Pocket();
    if (!anyPocket) {
      anyPocket = true;
    }
    return pocket;
  }

  private static @Nullable Pocket pocketOf(Object future) {
    return TICKET.offset() < 0
            && anyPocket
            && Pocket.UNSAFE.getReference(future, Pocket.OUTCOME) instanceof Pocket pocket
        ? pocket
        : null;
  }

  public static void emptyPocket(@Nullable Object outcome) {
    if (outcome instanceof Pocket pocket) {
      Ticket ticket = pocket.ticket;
      pocket.ticket = null;
      Handoff.drop(ticket);
    }
  }

  static @Nullable Object ticketOf(Object future) {
    Pocket pocket = pocketOf(future);
    return pocket != null && pocket.ticket != null ? pocket.ticket : TICKET.get(future);
  }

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
    Pocket pocket = pocketOf(task);
    if (pocket != null) {
      pocket.ticket = ticket;
    } else {
      TICKET.set(task, ticket);
    }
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
