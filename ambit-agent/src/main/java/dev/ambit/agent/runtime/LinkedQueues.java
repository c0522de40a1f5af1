package dev.ambit.agent.runtime;

import dev.ambit.engine.Frame;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Keeps each task's token in the node that a pool's {@code LinkedBlockingQueue} makes for it. Every
 * way into and out of the queue goes through that node, so the token cannot go stale or astray.
 */
public final class LinkedQueues {
  private static final Attachment IS_WORK_QUEUE =
      Attachment.on("java.util.concurrent.LinkedBlockingQueue");
  private static final Attachment TOKEN =
      Attachment.on("java.util.concurrent.LinkedBlockingQueue$Node");

  private LinkedQueues() {}

  /**
   * Makes a queue carry tokens. It must add each task as it is offered and return each as it is
   * taken, which an unknown subclass need not do.
   */
  public static void carryTokens(LinkedBlockingQueue<?> queue) {
    IS_WORK_QUEUE.setIfAbsent(queue, true);
  }

  static boolean carriesTokens(Object queue) {
    return queue instanceof LinkedBlockingQueue && IS_WORK_QUEUE.get(queue) != null;
  }

  public static void enqueued(Object queue, Object node, Object task) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null && IS_WORK_QUEUE.get(queue) != null) {
      TOKEN.set(node, FutureTasks.issue(task, frame));
    }
  }

  public static void left(Object node) {
    Object token = TOKEN.take(node);
    if (token != null) {
      Shift.leftQueue(token);
    }
  }
}
