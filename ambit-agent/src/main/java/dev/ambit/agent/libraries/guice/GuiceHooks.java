package dev.ambit.agent.libraries.guice;

import dev.ambit.agent.rules.Table;

/** Guice makes its lazy singletons in the root, whichever operation asks first. */
public final class GuiceHooks extends Table {
  public GuiceHooks() {
    feature().otherwise("its singletons are always fetched in the root").callsBack("Provider.get");
    in("com/google/inject/internal/SingletonScope$1").sharedWhileNull("get", "instance");
  }
}
