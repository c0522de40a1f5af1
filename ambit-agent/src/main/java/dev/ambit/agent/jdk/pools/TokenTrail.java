package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.InJavaBase;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of a pool's {@code LinkedBlockingQueue} whose nodes could not gain a field, in the
 * nodes' order. It is the queue's mark. The queue's two locks guard its two ends, as they do the
 * queue's own.
 */
@InJavaBase
final class TokenTrail {
  private static final class Step {
    @Nullable Object node;
    @Nullable Object token;
    @Nullable Step next;
  }

  /** Comes before the first that has a token. */
  private Step head = new Step();

  private Step tail = head;

  /** The queue's count publishes the step to whoever takes its node. */
  void add(Object node, Object token) {
    Step step = new Step();
    step.node = node;
    step.token = token;
    tail.next = step;
    tail = step;
  }

  /** Returns the token, if any, of a node that is leaving the head of the queue. */
  @Nullable Object takeFirst(Object node) {
    Step first = head.next;
    if (first == null || first.node != node) {
      return null;
    }
    Object token = first.token;
    first.node = null;
    first.token = null;
    // As the queue does, so that a dead step in the old generation keeps no others.
    head.next = null;
    head = first;
    return token;
  }

  /** As {@link #takeFirst}, for any node. The caller has both locks. */
  @Nullable Object take(Object node) {
    for (Step before = head, step; (step = before.next) != null; before = step) {
      if (step.node == node) {
        before.next = step.next;
        tail = tail == step ? before : tail;
        return step.token;
      }
    }
    return null;
  }
}
