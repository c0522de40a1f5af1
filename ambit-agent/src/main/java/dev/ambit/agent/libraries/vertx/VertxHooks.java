package dev.ambit.agent.libraries.vertx;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.rules.Trampolines;
import dev.ambit.agent.weave.Operand;

/** Vert.x's futures, ordered tasks and event bus. Its event loops and timers are Netty's. */
public final class VertxHooks extends Table {
  private static final String CORE = "io/vertx/core/";

  public VertxHooks() {
    feature()
        .callsBack(
            "Handler.handle", "Listener.onSuccess", "Listener.onFailure", "Completable.complete");
    in(CORE + "impl/future/FutureImpl")
        .method("addListener")
        .onEntry(
            call(VertxFutures.class, "bind", Operand.interfaceOf(0), argument(0)).into(argument(0)))
        .shared("tryComplete", "tryFail")
        .since(CORE + "Completable")
        .shared("completeInternal");

    in(CORE + "impl/TaskQueue$ExecuteTask").withAttachment();
    in(CORE + "impl/TaskQueue")
        .startsDrain("execute")
        .afterCall(
            "ExecuteTask.<init>",
            call(Trampolines.class, "queuing", RESULT, field("runner"), argument(1)))
        .method("run")
        .beforeWrite(".currentTask", call(Tokens.class, "remember", callArgument(0)).into(SAVED))
        .insteadOfCall("Runnable.run", call(Tokens.class, "run", SAVED, RECEIVER));

    // A consumer serves every sender.
    in(CORE + "eventbus/impl/HandlerRegistration").shared("receive");
  }
}
