package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.InJavaBase;
import java.util.concurrent.LinkedBlockingQueue;

/** The {@link NodeTokens} of {@code LinkedBlockingQueue}. */
@InJavaBase
public final class LinkedQueues {
  private static final NodeTokens TOKENS =
      NodeTokens.in("java.util.concurrent.LinkedBlockingQueue");

  private LinkedQueues() {}

  static void carryTokens(LinkedBlockingQueue<?> queue) {
    TOKENS.carryIn(queue);
  }

  static boolean carriesTokens(Object queue) {
    return queue instanceof LinkedBlockingQueue && TOKENS.areCarriedIn(queue);
  }

  public static void enqueued(Object queue, Object node, Object task) {
    TOKENS.enqueued(queue, node, task);
  }

  public static void left(Object node) {
    TOKENS.left(node);
  }
}
