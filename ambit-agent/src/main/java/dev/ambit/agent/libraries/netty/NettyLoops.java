package dev.ambit.agent.libraries.netty;

import dev.ambit.agent.jdk.pools.FutureTasks;
import dev.ambit.agent.jdk.pools.Parcel;
import dev.ambit.agent.rules.Backlog;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/**
 * The task queues of Netty's executors.
 *
 * <p>These queues are lock-free arrays that cannot be listed, so they have no nodes to carry a
 * token and no ledger could audit them. But they are private, so a task that is submitted in a
 * scope goes in inside a {@link Parcel}. Rejection handlers still get the task itself. A queue or
 * an executor class of the user's could see a parcel, so it gets none, and its tasks run in the
 * root.
 */
@InJavaBase
public final class NettyLoops {
  private NettyLoops() {}

  static boolean isNettys(Object object) {
    return object.getClass().getName().startsWith("io.netty.");
  }

  /** Stands for {@code queue.offer(task)}. */
  public static boolean offer(ExecutorService loop, Queue<Runnable> queue, Runnable task) {
    Object token = issue(loop, queue, task);
    return token == null ? queue.offer(task) : offerParcel(loop, queue, task, token);
  }

  /** As {@link #offer}, for an executor that is a drain loop on another's threads. */
  public static boolean offerToDrain(ExecutorService loop, Queue<Runnable> queue, Runnable task) {
    Object token = issue(loop, queue, task);
    if (token == null) {
      return queue.offer(task);
    }
    Ticket ticket = token instanceof Frame frame ? Ticket.holding(frame) : (Ticket) token;
    Backlog.add(loop, loop, ticket);
    return offerParcel(loop, queue, task, ticket);
  }

  /** Returns null if the task is to be queued as it is. */
  private static @Nullable Object issue(Object loop, Object queue, Runnable task) {
    Frame frame = ThreadCell.mine().capture();
    if (frame == null || !isPrivate(loop, queue) || hasOwnTicket(task)) {
      return null;
    }
    return task instanceof RunnableFuture && isNettys(task)
        ? NettyPromises.setTicket(task, Ticket.holding(frame))
        : FutureTasks.issue(task, frame);
  }

  private static boolean offerParcel(
      ExecutorService loop, Queue<Runnable> queue, Runnable task, Object token) {
    boolean accepted = false;
    try {
      accepted = queue.offer(new Parcel(task, token));
      return accepted;
    } finally {
      // A loop that has just shut down may never look at its queue again.
      if (!accepted || loop.isShutdown()) {
        Handoff.drop(token);
      }
    }
  }

  private static boolean isPrivate(Object loop, Object queue) {
    return isNettys(loop) && (queue.getClass() == LinkedBlockingQueue.class || isNettys(queue));
  }

  /** A scheduled task passes through the queue on its way to or from the timers. */
  private static boolean hasOwnTicket(Runnable task) {
    return task instanceof ScheduledFuture && isNettys(task);
  }

  /** Stands for {@code queue.remove(task)}. */
  public static boolean remove(Queue<Runnable> queue, Runnable task) {
    if (queue.remove(task)) {
      return true;
    }
    for (Iterator<Runnable> all = queue.iterator(); all.hasNext(); ) {
      Runnable queued = all.next();
      if (task.equals(Parcel.taskIn(queued)) && queue.remove(queued)) {
        Parcel.refused(queued);
        return true;
      }
    }
    return false;
  }
}
