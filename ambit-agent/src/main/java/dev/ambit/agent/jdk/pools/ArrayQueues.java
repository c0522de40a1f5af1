package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import java.util.BitSet;
import java.util.concurrent.ArrayBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the tokens of a pool's {@code ArrayBlockingQueue} in an array beside the queue's own, each
 * at its task's index, and repeats there every move that the queue makes. Every hook runs under the
 * queue's lock.
 */
@InJavaBase
public final class ArrayQueues {
  /** A work queue's tokens until a scope first uses it. */
  private static final @Nullable Object[] NONE_YET = new Object[0];

  private static final Attachment TOKENS = Attachment.on("java.util.concurrent.ArrayBlockingQueue");

  private ArrayQueues() {}

  static void carryTokens(Object queue) {
    if (!carriesTokens(queue)) {
      TOKENS.take(queue);
      TOKENS.setIfAbsent(queue, NONE_YET);
    }
  }

  static boolean carriesTokens(Object queue) {
    return queue instanceof ArrayBlockingQueue && TOKENS.get(queue) instanceof Object[];
  }

  private static @Nullable Object[] tokensOf(Object queue) {
    return TOKENS.get(queue) instanceof Object[] tokens ? tokens : NONE_YET;
  }

  public static void enqueued(Object queue, Object[] tasks, int index, Object task) {
    Frame frame = ThreadCell.mine().capture();
    @Nullable Object[] tokens =
        frame != null && TOKENS.get(queue) instanceof Object[] known ? known : null;
    if (tokens == NONE_YET) {
      tokens = new Object[tasks.length];
      TOKENS.set(queue, tokens);
    }
    if (tokens != null) {
      tokens[index] = FutureTasks.issue(task, frame);
    }
  }

  public static void dequeued(Object queue, int head) {
    @Nullable Object[] tokens = tokensOf(queue);
    if (head < tokens.length) {
      leave(tokens, head);
    }
  }

  public static void cleared(Object queue, int head, int count) {
    drained(queue, head, count, 0);
  }

  public static void drained(Object queue, int head, int count, int remaining) {
    @Nullable Object[] tokens = tokensOf(queue);
    for (int step = 0; tokens != NONE_YET && step < count - remaining; step++) {
      leave(tokens, (head + step) % tokens.length);
    }
  }

  /** The queue steps over a task that it removes from the head, and closes any other gap. */
  public static void removing(Object queue, int index, int head, int tail) {
    if (index == head) {
      dequeued(queue, head);
    } else {
      removedMany(queue, new long[] {1}, index, tail);
    }
  }

  /**
   * Closes the gaps that removed tasks left, from the first of them up to the old tail.
   *
   * @param removed a bit for each task from the first on, in {@code BitSet}'s order
   */
  public static void removedMany(Object queue, long[] removed, int first, int tail) {
    @Nullable Object[] tokens = tokensOf(queue);
    if (tokens == NONE_YET) {
      return;
    }
    BitSet gaps = BitSet.valueOf(removed);
    int from = first;
    int to = first;
    int step = 0;
    do {
      if (gaps.get(step++)) {
        leave(tokens, from);
      } else {
        tokens[to] = tokens[from];
        tokens[from] = null;
        to = (to + 1) % tokens.length;
      }
      from = (from + 1) % tokens.length;
    } while (from != tail);
  }

  private static void leave(@Nullable Object[] tokens, int index) {
    Object token = tokens[index];
    if (token != null) {
      tokens[index] = null;
      Shift.leftQueue(token);
    }
  }
}
