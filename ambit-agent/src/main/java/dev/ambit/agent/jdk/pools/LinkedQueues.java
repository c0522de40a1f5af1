package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each task's token in the node that a pool's {@code LinkedBlockingQueue} makes for it, or
 * else in a {@link TokenTrail}. Every way into and out of the queue goes through that node, so the
 * token cannot go stale or astray.
 */
@InJavaBase
public final class LinkedQueues {
  private static final Attachment TOKEN =
      Attachment.on("java.util.concurrent.LinkedBlockingQueue$Node");

  private LinkedQueues() {}

  /** Returns the mark for a queue that is to carry tokens. */
  static Object newMark() {
    return TOKEN.offset() >= 0 ? WorkQueues.CARRIES : new TokenTrail();
  }

  public static void enqueued(@Nullable Object queuesMark, Object node, Object task) {
    boolean carries = queuesMark == WorkQueues.CARRIES || queuesMark instanceof TokenTrail;
    Object token = carries ? FutureTasks.issueUnderLock(task) : null;
    if (token != null && queuesMark instanceof TokenTrail trail) {
      trail.add(node, token);
    } else if (token != null) {
      TOKEN.set(node, token);
    }
  }

  public static void leftHead(@Nullable Object mark, Object node) {
    Shift.leftQueue(mark instanceof TokenTrail trail ? trail.takeFirst(node) : TOKEN.take(node));
  }

  public static void unlinked(@Nullable Object mark, Object node) {
    Shift.leftQueue(mark instanceof TokenTrail trail ? trail.take(node) : TOKEN.take(node));
  }
}
