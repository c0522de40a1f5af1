package dev.ambit.agent.rules;

import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Bound;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Tasks in a queue that is drained on the turn of whoever came first. Where the library makes a
 * holder for each task, {@link Tokens} keeps the token on that. A {@link Backlog} lets go of the
 * tasks if the drain loop is lost.
 */
@InJavaBase
public final class Trampolines {
  /** A holder for a library that has none, and shows its queue to no one. */
  private record Held(Backlog.Entry entry, Runnable task) implements Runnable {
    @Override
    public void run() {
      new Bound.Task(entry.token, task).run();
    }

    @Override
    public String toString() {
      return task.toString();
    }
  }

  private Trampolines() {}

  /** Returns the token of a task that is about to be queued, which can be dropped in any scope. */
  public static @Nullable Ticket issue() {
    Frame frame = ThreadCell.mine().capture();
    return frame == null ? null : Ticket.holding(frame);
  }

  /** Gives a token to a holder that is about to wait for a drain loop, which runs on a pool. */
  public static void queuing(Object holder, Object drain, @Nullable Object pool) {
    Ticket ticket = issue();
    if (ticket != null) {
      Attachment.of(holder).set(holder, ticket);
      Backlog.add(drain, pool, ticket);
    }
  }

  /** As {@link #queuing}, for a bare task. Returns what to queue in its place. */
  public static @Nullable Runnable hold(
      @Nullable Ticket ticket, @Nullable Runnable task, Object drain, Object pool) {
    return ticket == null || task == null ? task : new Held(Backlog.add(drain, pool, ticket), task);
  }

  /** Drops a holder's token. RxJava's queue also carries users' objects, which are left alone. */
  public static void discarded(@Nullable Object element) {
    if (element instanceof Runnable) {
      String name = element.getClass().getName();
      if (name.startsWith("reactor.") || name.startsWith("io.reactivex.")) {
        Tokens.drop(element);
      }
    }
  }

  public static void dropUnless(boolean willRun, Object holder) {
    Tokens.dropIf(!willRun, holder);
  }

  /** Makes a holder for a queue that may discard it. Once it has run it keeps nothing. */
  public static @Nullable Runnable once(@Nullable Runnable task) {
    Frame frame = ThreadCell.mine().capture();
    return frame == null || task == null ? task : new Bound.Task(Ticket.waiting(frame), task);
  }

  /** Submits the drain loop, which serves everyone. */
  public static void startDrain(Executor executor, Runnable drain) {
    Backlog.submitting(drain);
    Object saved = Handoff.enterRoot();
    try {
      executor.execute(drain);
    } finally {
      Handoff.exit(saved);
    }
  }
}
