package dev.ambit.agent.hooks;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.runtime.GuiceSingletons;
import dev.ambit.agent.weave.Table;

/** Guice makes its lazy singletons in the root, whichever operation asks first. */
public final class GuiceHooks extends Table {
  public GuiceHooks() {
    in("com/google/inject/internal/SingletonScope$1")
        .method("get")
        .onEntry(call(GuiceSingletons.class, "enterRootIfAbsent", field("instance")).into(SAVED))
        .onExit(call(GuiceSingletons.class, "exit", SAVED));
  }
}
