package dev.ambit.agent.rules;

import dev.ambit.agent.jdk.futures.Stages;
import dev.ambit.agent.weave.InJavaBase;
import org.jspecify.annotations.Nullable;

/**
 * Moves to the root where a container is about to make something that it will share, and stays put
 * otherwise. Each method returns what {@link Stages#returnToScope} needs.
 */
@InJavaBase
public final class Singletons {
  private Singletons() {}

  public static @Nullable Object enterRootIf(boolean shared, @Nullable Object left) {
    return shared ? Stages.leaveScope(left) : left;
  }

  public static @Nullable Object enterRootIfAbsent(@Nullable Object instance) {
    return enterRootIf(instance == null, null);
  }
}
