package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.InJavaBase;
import org.jspecify.annotations.Nullable;

/** The {@link NodeTokens} of {@code LinkedBlockingDeque}. Only its hooks touch this class. */
@InJavaBase
public final class LinkedDeques {
  private static final NodeTokens TOKENS = NodeTokens.on("LinkedBlockingDeque$Node");

  private LinkedDeques() {}

  /** Initialises this class, before any pool can have the deque. */
  public static void constructed() {}

  public static void enqueued(@Nullable Object queuesMark, Object node, Object task) {
    TOKENS.enqueued(queuesMark, node, task);
  }

  public static void left(Object node) {
    TOKENS.left(node);
  }
}
