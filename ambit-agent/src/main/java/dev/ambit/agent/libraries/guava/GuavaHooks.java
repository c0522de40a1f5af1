package dev.ambit.agent.libraries.guava;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.jdk.futures.Stages;
import dev.ambit.agent.rules.Backlog;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Trampolines;
import dev.ambit.engine.frames.Handoff;

/** Guava's futures and its sequential executor. */
public final class GuavaHooks extends Table {
  private static final String CONCURRENT = "com/google/common/util/concurrent/";

  public GuavaHooks() {
    listeners("AbstractFuture", "addListener");
    listeners("ExecutionList", "add");
    in(CONCURRENT + "SequentialExecutor")
        .startsDrain("execute")
        .onEntry(call(Trampolines.class, "issue").into(SAVED))
        .onEntry(
            call(Trampolines.class, "hold", SAVED, argument(0), field("worker"), field("executor"))
                .into(argument(0)))
        .onThrow(call(Handoff.class, "drop", SAVED));
    in(CONCURRENT + "SequentialExecutor$QueueWorker")
        .withAttachment()
        .method("workOnQueue")
        .onThrow(call(Backlog.class, "pause", THIS));
  }

  /** Binds the executor and not the listener, whose class the future looks at. */
  private void listeners(String type, String adding) {
    in(CONCURRENT + type)
        .method(adding)
        .onEntry(call(Stages.class, "executor", argument(1)).into(argument(1)))
        .shared("executeListener");
  }
}
