package dev.ambit.agent.libraries;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.weave.Table;

/** Apache HttpComponents 5. Each of its futures is made with its one callback. */
public final class ApacheHttpHooks extends Table {
  public ApacheHttpHooks() {
    in("org/apache/hc/core5/concurrent/BasicFuture")
        .withAttachment()
        .method("<init>")
        .onReturn(call(Tokens.class, "capture", THIS))
        // Threads may race to complete it, and the winner has entered before any of them leaves.
        .method("completed", "failed", "cancel(Z")
        .runIn(call(Tokens.class, "enter", THIS))
        .onExit(call(Tokens.class, "drop", THIS));
  }
}
