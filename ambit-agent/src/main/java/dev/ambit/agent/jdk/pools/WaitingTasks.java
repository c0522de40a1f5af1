package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.operations.PoolWorkers;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Shows an abort the futures that wait in a pool's queues. It takes nothing out of them. */
@InJavaBase
public final class WaitingTasks extends PoolWorkers.Waiting {
  /** For each worker of a thread pool that has not begun, what withdraws its queue. */
  private static final Attachment EXPECTED = Attachment.inTable();

  private WaitingTasks(Object queueOrForkJoinPool) {
    super(queueOrForkJoinPool);
  }

  public static void workerMade(Object worker, Object queue) {
    EXPECTED.set(worker, PoolWorkers.expect(new WaitingTasks(queue)));
  }

  /** For a worker that has begun, or never will. */
  public static void workerSettled(@Nullable Object worker) {
    if (worker != null && EXPECTED.take(worker) instanceof Runnable withdrawal) {
      withdrawal.run();
    }
  }

  /** Makes the calling thread known as a worker. Returns what {@link PoolWorkers#leave} needs. */
  public static @Nullable Object workerBegins(Object queueOrForkJoinPool) {
    return PoolWorkers.join(new WaitingTasks(queueOrForkJoinPool));
  }

  @Override
  protected long count() {
    return place instanceof ForkJoinPool pool
        ? pool.getQueuedSubmissionCount() + pool.getQueuedTaskCount()
        : ((Collection<?>) place).size();
  }

  @Override
  protected void forEach(BiConsumer<Object, Object> reader) {
    if (place instanceof Collection<?> queue) {
      read(queue.toArray(), reader);
    } else if (count() > 0 && !VirtualThreadScheduler.is(place)) {
      for (Object queue : arrayIn(place, ForkJoinPool.class, "queues")) {
        if (queue != null) {
          read(arrayIn(queue, queue.getClass(), "array"), reader);
        }
      }
    }
  }

  private static void read(@Nullable Object[] tasks, BiConsumer<Object, Object> reader) {
    for (Object element : tasks) {
      Object task = Parcel.taskIn(element);
      Object token = null;
      if (task instanceof FutureTask) {
        token = FutureTasks.ticketOf(task);
      } else if (task instanceof ForkJoinTask) {
        token = ForkJoinTasks.TOKEN.get(task);
      }
      if (task != null && token != null) {
        reader.accept(task, token);
      }
    }
  }

  /** A fork-join pool has no way to list its tasks. Without this one, they stop in their turn. */
  private static @Nullable Object[] arrayIn(Object owner, Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner) instanceof Object[] array ? array : new Object[0];
    } catch (ReflectiveOperationException moved) {
      return new Object[0];
    }
  }
}
