package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.InJavaBase;
import org.jspecify.annotations.Nullable;

/** The {@link NodeTokens} of {@code LinkedBlockingQueue}. */
@InJavaBase
public final class LinkedQueues {
  private static final NodeTokens TOKENS = NodeTokens.on("LinkedBlockingQueue$Node");

  private LinkedQueues() {}

  public static void enqueued(@Nullable Object queuesMark, Object node, Object task) {
    TOKENS.enqueued(queuesMark, node, task);
  }

  public static void left(Object node) {
    TOKENS.left(node);
  }
}
