package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each task's token in the node that a pool's linked queue makes for it. Every way into and
 * out of the queue goes through that node, so the token cannot go stale or astray. A record, for
 * the same reason as {@link Attachment}.
 */
@InJavaBase
record NodeTokens(Attachment place) {
  static NodeTokens on(String nodeClass) {
    return new NodeTokens(Attachment.on("java.util.concurrent.".concat(nodeClass)));
  }

  void enqueued(@Nullable Object queuesMark, Object node, Object task) {
    Object token = queuesMark == WorkQueues.CARRIES ? FutureTasks.issueUnderLock(task) : null;
    if (token != null) {
      place.set(node, token);
    }
  }

  void left(Object node) {
    Shift.leftQueue(place.take(node));
  }
}
