package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import org.jspecify.annotations.Nullable;

/** As {@link LinkedQueues}, for {@code LinkedBlockingDeque}. Only its hooks touch this class. */
@InJavaBase
public final class LinkedDeques {
  private static final Attachment TOKEN =
      Attachment.on("java.util.concurrent.LinkedBlockingDeque$Node");

  private LinkedDeques() {}

  /** Initialises this class, before any pool can have the deque. */
  public static void constructed() {}

  public static void enqueued(@Nullable Object queuesMark, Object node, Object task) {
    Object token = queuesMark == WorkQueues.CARRIES ? FutureTasks.issueUnderLock(task) : null;
    if (token != null) {
      TOKEN.set(node, token);
    }
  }

  public static void left(Object node) {
    Shift.leftQueue(TOKEN.take(node));
  }
}
