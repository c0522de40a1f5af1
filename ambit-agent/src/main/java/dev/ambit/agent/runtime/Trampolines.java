package dev.ambit.agent.runtime;

import dev.ambit.engine.Bound;
import dev.ambit.engine.Frame;
import dev.ambit.engine.Handoff;
import dev.ambit.engine.Ticket;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Tasks in a queue that is drained on the turn of whoever came first. The library makes a holder
 * for each submission, and the token is kept on that.
 */
public final class Trampolines {
  private Trampolines() {}

  /** For a holder that is certain to be run or dropped. */
  public static void queued(Object holder) {
    attach(holder, Handoff.issue());
  }

  /** For a holder that someone else's executor may discard without a word. */
  public static void offered(Object holder) {
    attach(holder, Handoff.capture());
  }

  private static void attach(Object holder, @Nullable Object token) {
    if (token != null) {
      Attachment.of(holder).set(holder, token);
    }
  }

  public static @Nullable Object enter(Object holder) {
    return Handoff.enter(Attachment.of(holder).take(holder));
  }

  public static void dropped(@Nullable Object holder) {
    if (holder != null) {
      Handoff.dropUnderLock(Attachment.of(holder).take(holder));
    }
  }

  public static void droppedIf(boolean willNotRun, Object holder) {
    droppedUnless(!willNotRun, holder);
  }

  /** For RxJava's queue, which also carries users' objects, whose attachments are not tokens. */
  public static void cleared(@Nullable Object element) {
    if (element instanceof Runnable && element.getClass().getName().startsWith("io.reactivex.")) {
      dropped(element);
    }
  }

  /** Makes a holder for a library that has none, and shows its queue to no one. */
  public static @Nullable Runnable hold(@Nullable Object token, @Nullable Runnable task) {
    return token == null || task == null ? task : new Bound.Task(token, task);
  }

  /** As {@link #hold}, for a queue that may discard it. Once it has run it keeps nothing. */
  public static @Nullable Runnable once(@Nullable Runnable task) {
    Frame frame = ThreadCell.mine().capture();
    return frame == null ? task : hold(Ticket.waiting(frame), task);
  }

  /** Submits the drain loop, which serves everyone. */
  public static void startDrain(Executor executor, Runnable drain) {
    Object saved = Handoff.enterRoot();
    try {
      executor.execute(drain);
    } finally {
      Handoff.exit(saved);
    }
  }

  public static void droppedUnless(boolean willRun, Object holder) {
    if (!willRun) {
      dropped(holder);
    }
  }
}
