package dev.ambit.agent.runtime;

import dev.ambit.engine.Bound;
import dev.ambit.engine.Frame;
import dev.ambit.engine.Handoff;
import dev.ambit.engine.Ticket;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Tasks in a queue that is drained on the turn of whoever came first. Where the library makes a
 * holder for each task, {@link Captures} keeps the token on that.
 */
public final class Trampolines {
  private Trampolines() {}

  /** Drops a holder's token. RxJava's queue also carries users' objects, which are left alone. */
  public static void discarded(@Nullable Object element) {
    if (element instanceof Runnable) {
      String name = element.getClass().getName();
      if (name.startsWith("reactor.") || name.startsWith("io.reactivex.")) {
        Captures.drop(element);
      }
    }
  }

  public static void dropUnless(boolean willRun, Object holder) {
    Captures.dropIf(!willRun, holder);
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
}
