package dev.ambit.agent.jdk.futures;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.jdk.pools.FutureTasks;
import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;
import dev.ambit.engine.operations.Abort;
import java.util.List;

/**
 * {@code CompletableFuture}. Its timeouts and delays use the scheduled and fork-join pools' hooks.
 */
public final class CompletableFutureHooks extends Table {
  private final ClassHooks future;

  public CompletableFutureHooks() {
    required("CompletableFuture");
    future = in("java/util/concurrent/CompletableFuture");
    stages(
        "function",
        1,
        "uniApplyStage",
        "uniComposeStage",
        "uniExceptionallyStage",
        "uniComposeExceptionallyStage");
    stages("consumer", 1, "uniAcceptStage");
    stages("runnable", 1, "uniRunStage");
    stages("biConsumer", 1, "uniWhenCompleteStage");
    stages("biFunction", 1, "uniHandleStage");
    stages("function", 2, "orApplyStage");
    stages("consumer", 2, "orAcceptStage");
    stages("runnable", 2, "orRunStage", "biRunStage");
    stages("biConsumer", 2, "biAcceptStage");
    stages("biFunction", 2, "biApplyStage");
    future
        .method("asyncRunStage")
        .onEntry(call(Stages.class, "firstRunnable", argument(1), argument(0)).into(argument(1)))
        .method("asyncSupplyStage")
        .onEntry(call(Stages.class, "firstSupplier", argument(1), argument(0)).into(argument(1)))
        .method("completeAsync(Ljava/util/function/Supplier;Ljava/util/concurrent/Executor;")
        .onEntry(call(Stages.class, "firstSupplier", argument(0), argument(1)).into(argument(0)))
        .withAttachment()
        .method("asyncRunStage", "asyncSupplyStage")
        .beforeCall("Executor.execute", call(Tokens.class, "remember", callArgument(0)).into(SAVED))
        .onReturn(call(FutureTasks.class, "firstStageQueued", RESULT, SAVED))
        .method("cancel")
        .onReturn(call(FutureTasks.class, "stageCancelled", THIS, RESULT))
        .sharedFrom("postComplete", ".tryFire");
    for (String first : List.of("$AsyncSupply", "$AsyncRun")) {
      in(future.name().concat(first))
          .method("run")
          .onEntry(call(Abort.class, "firstStageBegins", THIS, field("fn")));
    }
  }

  /** Binds the executor, which comes first, and the function of each of these methods. */
  private void stages(String shape, int function, String... methods) {
    future
        .method(methods)
        .onEntry(call(Stages.class, "executor", argument(0)).into(argument(0)))
        .onEntry(call(Stages.class, shape, argument(function)).into(argument(function)));
  }
}
