package dev.ambit.agent.libraries.vertx;

import static dev.ambit.agent.rules.TrampolineRows.START_DRAIN;
import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.rules.Trampolines;
import dev.ambit.agent.weave.Table;

/** Vert.x's futures, ordered tasks and event bus. Its event loops and timers are Netty's. */
public final class VertxHooks extends Table {
  private static final String CORE = "io/vertx/core/";

  public VertxHooks() {
    in(CORE + "impl/future/FutureImpl")
        .method("addListener")
        .onEntry(call(VertxFutures.class, "bind", THIS, argument(0)).into(argument(0)))
        .method("tryComplete", "tryFail")
        .runInRoot()
        .methodIfPresent("completeInternal")
        .runInRoot();

    in(CORE + "impl/TaskQueue$ExecuteTask").withAttachment();
    in(CORE + "impl/TaskQueue")
        .method("execute")
        .afterCall(
            "ExecuteTask.<init>",
            call(Trampolines.class, "queuing", RESULT, field("runner"), argument(1)))
        .insteadOfCall("Executor.execute", START_DRAIN)
        .method("run")
        .beforeWrite(".currentTask", call(Tokens.class, "remember", callArgument(0)).into(SAVED))
        .insteadOfCall("Runnable.run", call(Tokens.class, "run", SAVED, RECEIVER));

    // A consumer serves every sender.
    in(CORE + "eventbus/impl/HandlerRegistration").method("receive").runInRoot();
  }
}
