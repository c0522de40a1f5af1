package dev.ambit.agent.runtime;

import dev.ambit.engine.Frame;
import dev.ambit.engine.Handoff;
import dev.ambit.engine.Ticket;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Lets a future that is cancelled in a queue give up its ticket at once. */
public final class FutureTasks {
  static final Attachment TICKET = Attachment.on("java.util.concurrent.FutureTask");

  private FutureTasks() {}

  /** Returns the token for a task that is about to be queued in a frame. */
  static @Nullable Object issue(Object task, @Nullable Frame frame) {
    if (frame == null || !(task instanceof FutureTask)) {
      return Handoff.issue(frame);
    }
    Ticket ticket = Ticket.holding(frame);
    TICKET.set(task, ticket);
    return ticket;
  }

  public static void finished(Object future) {
    Handoff.drop(TICKET.take(future));
  }
}
