package dev.ambit.agent.jdk.io;

import dev.ambit.agent.rules.Callback;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.frames.Ticket;
import org.jspecify.annotations.Nullable;

/**
 * A connection whose every read is begun by the handler of the last would stay in its opener's
 * scope for good. So once any other scope writes to a socket, the read that waits, and any more
 * that the same scope begins, complete in the root: what comes may be the answer to that write.
 */
@InJavaBase
public final class ReadLoops {
  /** The reads that one scope has begun on a socket, one after another. */
  private static final class Reads {
    final int reader = currentScope();

    // Guarded by this.
    private @Nullable Ticket latest;
    private boolean overtaken;

    synchronized void add(Ticket read) {
      latest = read;
      if (overtaken) {
        Handoff.drop(read);
      }
    }

    synchronized void overtake() {
      overtaken = true;
      Handoff.drop(latest);
    }
  }

  private ReadLoops() {}

  /** Tells scopes apart without keeping one. */
  private static int currentScope() {
    return System.identityHashCode(ScopeState.current());
  }

  /** Takes the read's handler, already wrapped. A socket has one read at a time. */
  public static void reading(Object socket, @Nullable Object handler) {
    if (Callback.tokenOf(handler) instanceof Ticket ticket) {
      Reads reads =
          Attachment.valueOf(socket) instanceof Reads last && last.reader == currentScope()
              ? last
              : new Reads();
      Attachment.of(socket).set(socket, reads);
      reads.add(ticket);
    }
  }

  public static void writing(Object socket) {
    if (Attachment.valueOf(socket) instanceof Reads reads && reads.reader != currentScope()) {
      reads.overtake();
    }
  }
}
