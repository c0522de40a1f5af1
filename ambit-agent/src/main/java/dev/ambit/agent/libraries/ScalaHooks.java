package dev.ambit.agent.libraries;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.weave.Table;

/** Scala's futures, each of whose callbacks is an object that whoever completes it submits. */
public final class ScalaHooks extends Table {
  public ScalaHooks() {
    in("scala/concurrent/impl/Promise$Transformation")
        .withAttachment()
        .method("<init>")
        .onReturn(call(Tokens.class, "capture", THIS))
        .method("submitWithValue")
        .runIn(call(Tokens.class, "enter", THIS))
        .method("run")
        .runIn(call(Tokens.class, "redeem", THIS))
        .method("handleFailure")
        .onEntry(call(Tokens.class, "drop", THIS));
  }
}
