package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Handoff;
import org.jspecify.annotations.Nullable;

/**
 * A task and its token as one element, for a stretch of a queue in which no one can see elements.
 * The static methods take any object, and leave one that is not a parcel as it is.
 */
@InJavaBase
public final class Parcel implements Runnable {
  private final Object task;
  final Object token;

  /** Whether the token has also been put in a node, which then decides its fate. */
  boolean inNode;

  public Parcel(Object task, Object token) {
    this.task = task;
    this.token = token;
  }

  /** Returns a parcel for a task that the calling code is about to queue, or null in the root. */
  static @Nullable Object of(Object task) {
    Object token = FutureTasks.issue(task);
    return token == null ? null : new Parcel(task, token);
  }

  /** Returns a parcel for a task that is entering one of the JDK's queues, if it needs one. */
  public static @Nullable Object pack(@Nullable Object queuesMark, @Nullable Object task) {
    return queuesMark == WorkQueues.CARRIES && task != null ? of(task) : null;
  }

  /** Returns the parcel if there is one, and otherwise the task. */
  public static @Nullable Object orElse(@Nullable Object parcel, @Nullable Object task) {
    return parcel instanceof Parcel ? parcel : task;
  }

  /** Returns the task of an element that has left its queue. */
  public static @Nullable Object open(@Nullable Object element) {
    if (element instanceof Parcel parcel) {
      Shift.leftQueue(parcel.token);
    }
    return taskIn(element);
  }

  public static @Nullable Object taskIn(@Nullable Object element) {
    return element instanceof Parcel parcel ? parcel.task : element;
  }

  public static void offered(@Nullable Object element, boolean accepted) {
    if (!accepted && element instanceof Parcel parcel && !parcel.inNode) {
      Handoff.drop(parcel.token);
    }
  }

  public static void refused(@Nullable Object element) {
    offered(element, false);
  }

  /** For a worker that does not open parcels. */
  @Override
  public void run() {
    Object saved = Handoff.enter(token);
    try {
      ((Runnable) task).run();
    } finally {
      Handoff.exit(saved);
    }
  }

  @Override
  public String toString() {
    return task.toString();
  }
}
