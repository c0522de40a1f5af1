package dev.ambit.agent.runtime;

import dev.ambit.engine.Handoff;
import org.jspecify.annotations.Nullable;

/** Enters the root to make a singleton, and leaves a read of one that exists alone. */
public final class GuiceSingletons {
  private static final Object STAYED = new Object();

  private GuiceSingletons() {}

  public static @Nullable Object enterRootIfAbsent(@Nullable Object instance) {
    return instance == null ? Handoff.enterRoot() : STAYED;
  }

  public static void exit(@Nullable Object saved) {
    if (saved != STAYED) {
      Handoff.exit(saved);
    }
  }
}
