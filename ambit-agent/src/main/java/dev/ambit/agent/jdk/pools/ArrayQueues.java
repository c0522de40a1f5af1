package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the tokens of a pool's {@code ArrayBlockingQueue} in an array beside the queue's own, each
 * at its task's index, and repeats there every move that the queue makes. That array is the queue's
 * mark. Every hook runs under the queue's lock.
 */
@InJavaBase
public final class ArrayQueues {
  /** A work queue's tokens until a scope first uses it. */
  static final @Nullable Object[] NONE_YET = new Object[0];

  private ArrayQueues() {}

  private static @Nullable Object[] tokensOf(@Nullable Object mark) {
    return mark instanceof Object[] tokens ? tokens : NONE_YET;
  }

  public static void enqueued(
      Object queue, @Nullable Object mark, Object[] tasks, int index, Object task) {
    Object token = mark instanceof Object[] ? FutureTasks.issueUnderLock(task) : null;
    if (token != null) {
      @Nullable Object[] tokens = tokensOf(mark);
      if (tokens == NONE_YET) {
        tokens = new Object[tasks.length];
        Attachment.of(queue).set(queue, tokens);
      }
      tokens[index] = token;
    }
  }

  public static void dequeued(@Nullable Object mark, int head) {
    @Nullable Object[] tokens = tokensOf(mark);
    if (head < tokens.length) {
      leave(tokens, head);
    }
  }

  public static void cleared(@Nullable Object mark, int head, int count) {
    drained(mark, head, count, 0);
  }

  public static void drained(@Nullable Object mark, int head, int count, int remaining) {
    @Nullable Object[] tokens = tokensOf(mark);
    for (int step = 0; tokens != NONE_YET && step < count - remaining; step++) {
      leave(tokens, (head + step) % tokens.length);
    }
  }

  /** The queue steps over a task that it removes from the head, and closes any other gap. */
  public static void removing(@Nullable Object mark, int index, int head, int tail) {
    if (index == head) {
      dequeued(mark, head);
    } else {
      removedMany(mark, new long[] {1}, index, tail);
    }
  }

  /**
   * Closes the gaps that removed tasks left, from the first of them up to the old tail.
   *
   * @param removed a bit for each task from the first on, in {@code BitSet}'s order
   */
  public static void removedMany(@Nullable Object mark, long[] removed, int first, int tail) {
    @Nullable Object[] tokens = tokensOf(mark);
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
