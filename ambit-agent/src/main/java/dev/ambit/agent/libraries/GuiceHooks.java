package dev.ambit.agent.libraries;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.jdk.futures.Stages;
import dev.ambit.agent.rules.Singletons;
import dev.ambit.agent.weave.Table;

/** Guice makes its lazy singletons in the root, whichever operation asks first. */
public final class GuiceHooks extends Table {
  public GuiceHooks() {
    in("com/google/inject/internal/SingletonScope$1")
        .method("get")
        .onEntry(call(Singletons.class, "enterRootIfAbsent", field("instance")).into(SAVED))
        .onExit(call(Stages.class, "returnToScope", SAVED));
  }
}
