package dev.ambit.agent.jdk.io;

import dev.ambit.agent.jdk.threads.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.Frame;
import dev.ambit.engine.Handoff;
import dev.ambit.engine.Ticket;
import java.nio.channels.CompletionHandler;
import org.jspecify.annotations.Nullable;

/**
 * The completion handlers of asynchronous channels. A channel never hands one back, so each is
 * simply wrapped. The root's are too: whoever closes a channel calls its pending handlers.
 */
@InJavaBase
public final class ChannelHandlers {
  /** The ticket works once, since a channel may keep its last handler. */
  private record BoundHandler<V, A>(CompletionHandler<V, A> handler, @Nullable Ticket ticket)
      implements CompletionHandler<V, A> {
    @Override
    public void completed(V result, A attachment) {
      Object saved = Handoff.enter(ticket);
      try {
        handler.completed(result, attachment);
      } finally {
        Handoff.exit(saved);
      }
    }

    @Override
    public void failed(Throwable failure, A attachment) {
      Object saved = Handoff.enter(ticket);
      try {
        handler.failed(failure, attachment);
      } finally {
        Handoff.exit(saved);
      }
    }
  }

  private ChannelHandlers() {}

  public static @Nullable CompletionHandler<?, ?> bind(@Nullable CompletionHandler<?, ?> handler) {
    if (handler == null) {
      return null;
    }
    Frame frame = ThreadCell.mine().capture();
    return new BoundHandler<>(handler, frame == null ? null : Ticket.waiting(frame));
  }
}
