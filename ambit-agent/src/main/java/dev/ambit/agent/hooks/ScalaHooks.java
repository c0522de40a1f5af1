package dev.ambit.agent.hooks;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.runtime.Captures;
import dev.ambit.agent.weave.Table;

/** Scala's futures, each of whose callbacks is an object that whoever completes it submits. */
public final class ScalaHooks extends Table {
  public ScalaHooks() {
    in("scala/concurrent/impl/Promise$Transformation")
        .withAttachment()
        .method("<init>")
        .onReturn(call(Captures.class, "capture", THIS))
        .method("submitWithValue")
        .runIn(call(Captures.class, "enter", THIS))
        .method("run")
        .runIn(call(Captures.class, "redeem", THIS))
        .method("handleFailure")
        .onEntry(call(Captures.class, "drop", THIS));
  }
}
