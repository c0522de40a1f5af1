package dev.ambit.agent.runtime;

import dev.ambit.engine.Handoff;
import org.jspecify.annotations.Nullable;

/** Makes a {@code FactoryBean}'s product in the root if it is shared, and not if it is per use. */
public final class SpringSingletons {
  private SpringSingletons() {}

  /**
   * Returns the frame to go back to; null if the caller was in the root or has not left its own.
   */
  public static @Nullable Object enterRootIf(boolean shared, @Nullable Object saved) {
    return shared && saved == null ? Handoff.enterRoot() : saved;
  }

  public static void leaveRoot(@Nullable Object saved) {
    if (saved != null) {
      Handoff.exit(saved);
    }
  }
}
