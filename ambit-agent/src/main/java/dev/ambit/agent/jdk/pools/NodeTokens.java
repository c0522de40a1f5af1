package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;

/**
 * Keeps each task's token in the node that a pool's linked queue makes for it. Every way into and
 * out of the queue goes through that node, so the token cannot go stale or astray. A record, for
 * the same reason as {@link Attachment}.
 */
@InJavaBase
record NodeTokens(Attachment isWorkQueue, Attachment token) {
  static NodeTokens in(String queueClass) {
    return new NodeTokens(Attachment.on(queueClass), Attachment.on(queueClass.concat("$Node")));
  }

  /**
   * Makes a queue carry tokens. It must add each task as it is offered and return each as it is
   * taken, which an unknown subclass need not do.
   */
  void carryIn(Object queue) {
    if (!areCarriedIn(queue)) {
      isWorkQueue.take(queue);
      isWorkQueue.setIfAbsent(queue, true);
    }
  }

  boolean areCarriedIn(Object queue) {
    return isWorkQueue.get(queue) instanceof Boolean;
  }

  void enqueued(Object queue, Object node, Object task) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null && areCarriedIn(queue)) {
      token.set(node, FutureTasks.issue(task, frame));
    }
  }

  void left(Object node) {
    Object taken = token.take(node);
    if (taken != null) {
      Shift.leftQueue(taken);
    }
  }
}
