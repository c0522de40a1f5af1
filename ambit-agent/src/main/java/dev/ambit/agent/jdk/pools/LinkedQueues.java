package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.InJavaBase;
import org.jspecify.annotations.Nullable;

/** The {@link NodeTokens} of {@code LinkedBlockingQueue}, or else its {@link TokenTrail}. */
@InJavaBase
public final class LinkedQueues {
  private static final NodeTokens TOKENS = NodeTokens.on("LinkedBlockingQueue$Node");

  private LinkedQueues() {}

  /** Returns the mark for a queue that is to carry tokens. */
  static Object newMark() {
    return TOKENS.place().offset() >= 0 ? WorkQueues.CARRIES : new TokenTrail();
  }

  public static void enqueued(@Nullable Object queuesMark, Object node, Object task) {
    if (!(queuesMark instanceof TokenTrail trail)) {
      TOKENS.enqueued(queuesMark, node, task);
      return;
    }
    Object token = FutureTasks.issueUnderLock(task);
    if (token != null) {
      trail.add(node, token);
    }
  }

  public static void leftHead(@Nullable Object queuesMark, Object node) {
    Shift.leftQueue(
        queuesMark instanceof TokenTrail trail ? trail.takeFirst(node) : TOKENS.place().take(node));
  }

  public static void unlinked(@Nullable Object queuesMark, Object node) {
    Shift.leftQueue(
        queuesMark instanceof TokenTrail trail ? trail.take(node) : TOKENS.place().take(node));
  }
}
