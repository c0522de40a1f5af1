package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.InJavaBase;
import java.util.concurrent.LinkedBlockingDeque;

/**
 * The {@link NodeTokens} of {@code LinkedBlockingDeque}. That class gets its hooks when the program
 * loads it, so nothing here touches it until one has run. Without them a deque has a ledger.
 */
@InJavaBase
public final class LinkedDeques {
  private static volatile boolean hooked;

  private static final class Loaded {
    static final NodeTokens TOKENS = NodeTokens.in("java.util.concurrent.LinkedBlockingDeque");
  }

  private LinkedDeques() {}

  /** Also initialises the tokens' class, so that no hook does so under a deque's lock. */
  public static void constructed() {
    if (!hooked) {
      NodeTokens unused = Loaded.TOKENS;
      hooked = true;
    }
  }

  static void carryTokensIfPlain(Object queue) {
    if (hooked && queue.getClass() == LinkedBlockingDeque.class) {
      Loaded.TOKENS.carryIn(queue);
    }
  }

  static boolean carriesTokens(Object queue) {
    return hooked && queue instanceof LinkedBlockingDeque && Loaded.TOKENS.areCarriedIn(queue);
  }

  public static void enqueued(Object queue, Object node, Object task) {
    Loaded.TOKENS.enqueued(queue, node, task);
  }

  public static void left(Object node) {
    Loaded.TOKENS.left(node);
  }
}
