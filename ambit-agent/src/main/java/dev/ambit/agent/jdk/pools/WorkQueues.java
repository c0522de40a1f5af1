package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.rules.Agent;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.agent.weave.Supertypes;
import java.lang.reflect.Method;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Decides where the tokens of a pool's queue travel, and marks the queue's attachment to say so.
 * Any mark also takes the queue from the rules for queues in general.
 *
 * <p>A token can travel inside a queue only if the queue adds each task as it is offered and
 * returns each as it is taken. That is known of the JDK's own code, so a subclass qualifies if the
 * pool's calls still go straight to that.
 */
@InJavaBase
public final class WorkQueues {
  /** The queue's own hooks carry its tokens. One that keeps them beside it has them as its mark. */
  static final Object CARRIES = new Object();

  /** Only the pool can see into the queue, and puts a {@link Parcel} in it for each task. */
  static final Object TAKES_PARCELS = new Object();

  private static final Attachment LINKED =
      Attachment.on("java.util.concurrent.LinkedBlockingQueue");

  private WorkQueues() {}

  /** Marks the queue of a new pool. */
  public static void adopt(Object queue) {
    adopt(queue, !overridesPoolsCalls(queue.getClass()));
  }

  /** As {@link #adopt(Object)}, given whether the queue neither keeps nor changes any task. */
  public static void adopt(Object queue, boolean faithful) {
    Class<?> base = Supertypes.jdkBaseOf(queue.getClass());
    if (BlockingQueue.class.isAssignableFrom(base) && needsLedger(queue)) {
      boolean carries = faithful && Agent.get().hasShortcut(base, base.getSimpleName());
      mark(queue, carries ? carryingMark(base) : Pools.HAS_LEDGER);
    }
  }

  private static Object carryingMark(Class<?> base) {
    if (base == LinkedBlockingQueue.class) {
      return LinkedQueues.newMark();
    }
    return base == ArrayBlockingQueue.class ? ArrayQueues.NONE_YET : CARRIES;
  }

  /** Marks a queue that its pool has made, and shows to no one. */
  public static void adoptPrivate(Object queue) {
    mark(queue, TAKES_PARCELS);
  }

  private static void mark(Object queue, Object mark) {
    Attachment place = Attachment.of(queue);
    place.take(queue);
    place.setIfAbsent(queue, mark);
  }

  private static boolean overridesPoolsCalls(Class<?> queueClass) {
    try {
      for (Class<?> type = queueClass;
          type != null && type.getClassLoader() != null;
          type = type.getSuperclass()) {
        for (Method method : type.getDeclaredMethods()) {
          String name = method.getName();
          if (name.startsWith("offer") || name.startsWith("poll") || name.startsWith("take")) {
            return true;
          }
        }
      }
      return false;
    } catch (LinkageError unreadable) {
      return true;
    }
  }

  static @Nullable Object markOf(Object queue) {
    return queue instanceof LinkedBlockingQueue && LINKED.offset() >= 0
        ? LINKED.get(queue)
        : Attachment.valueOf(queue);
  }

  static boolean isCarrying(@Nullable Object mark) {
    return mark == CARRIES || mark instanceof Object[] || mark instanceof TokenTrail;
  }

  static boolean needsLedger(Object queue) {
    Object mark = markOf(queue);
    return !isCarrying(mark) && mark != TAKES_PARCELS && !Timers.isScheduledQueue(queue);
  }
}
