package dev.ambit.conformance.jdk;

import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

/** What a {@link ThreadPoolExecutor} does with a task for which it has no room. */
public final class RejectionCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    addBounded(scenarios, "LinkedBlockingQueue", () -> new LinkedBlockingQueue<>(1));
    addBounded(scenarios, "ArrayBlockingQueue", () -> new ArrayBlockingQueue<>(1));
    scenarios.add(
        "after shutdown",
        stage -> {
          ExecutorService pool = stage.executor(Executors.newFixedThreadPool(1));
          pool.shutdown();
          return turn -> assertRejects(pool, stage.keep(new FutureTask<>(() -> null)));
        });
    scenarios.add(
        "a thread factory that throws",
        stage -> {
          ExecutorService pool =
              stage.executor(
                  Executors.newCachedThreadPool(
                      worker -> {
                        throw new RejectedExecutionException("No more threads");
                      }));
          return turn -> assertRejects(pool, stage.keep(new SharedTask(stage)));
        });
    scenarios.add(
        "a queue that refuses until the handler forces it",
        stage -> {
          @SuppressWarnings("serial")
          BlockingQueue<Runnable> refusing =
              new LinkedTransferQueue<>() {
                @Override
                public boolean offer(Runnable task) {
                  return tryTransfer(task);
                }
              };
          ExecutorService pool = full(stage, refusing, RejectionCatalogue::put);
          return turn -> {
            turn.occupy(pool);
            pool.execute(turn.heldProbe());
            turn.asOther(other -> stage.keep(pool.submit(other.heldProbe())));
          };
        });
    addBlockingPut(scenarios, "SynchronousQueue", SynchronousQueue::new);
  }

  private static void addBounded(
      Scenarios scenarios, String name, Supplier<BlockingQueue<Runnable>> queue) {
    scenarios.add(
        name + ": AbortPolicy",
        stage -> {
          ExecutorService pool = full(stage, queue.get(), new ThreadPoolExecutor.AbortPolicy());
          SharedTask task = new SharedTask(stage);
          return turn -> {
            turn.occupy(pool);
            turn.asOther(other -> pool.execute(task.onceFor(other)));
            assertRejects(pool, task);
          };
        });
    scenarios.add(
        name + ": DiscardPolicy",
        stage -> {
          ExecutorService pool = full(stage, queue.get(), new ThreadPoolExecutor.DiscardPolicy());
          SharedTask task = new SharedTask(stage);
          return turn -> {
            turn.occupy(pool);
            turn.asOther(other -> pool.execute(task.onceFor(other)));
            pool.execute(task);
            stage.keep(pool.submit(task));
          };
        });
    scenarios.add(
        name + ": DiscardOldestPolicy",
        stage -> {
          ExecutorService pool =
              full(stage, queue.get(), new ThreadPoolExecutor.DiscardOldestPolicy());
          SharedTask task = new SharedTask(stage);
          return turn -> {
            turn.occupy(pool);
            turn.asOther(other -> stage.keep(pool.submit(task)));
            turn.asOther(other -> pool.execute(task));
            pool.execute(task.onceFor(turn));
          };
        });
    scenarios.add(
        name + ": CallerRunsPolicy",
        stage -> {
          ExecutorService pool =
              full(stage, queue.get(), new ThreadPoolExecutor.CallerRunsPolicy());
          return turn -> {
            turn.occupy(pool);
            turn.asOther(other -> pool.execute(other.heldProbe()));
            pool.execute(turn.probe());
            stage.keep(pool.submit(turn.probe()));
          };
        });
    scenarios.add(
        name + ": a handler that gets the user's task and passes it to another pool",
        stage -> {
          ExecutorService overflow = stage.executor(Executors.newSingleThreadExecutor());
          ExecutorService pool =
              full(stage, queue.get(), (task, full) -> overflow.execute((Probe) task));
          return turn -> {
            turn.occupy(pool);
            turn.occupy(overflow);
            turn.asOther(other -> pool.execute(other.heldProbe()));
            pool.execute(turn.heldProbe());
          };
        });
    addBlockingPut(scenarios, name, queue);
  }

  private static void addBlockingPut(
      Scenarios scenarios, String name, Supplier<BlockingQueue<Runnable>> queue) {
    scenarios.add(
        name + ": a handler that blocks until there is room",
        stage -> {
          Semaphore rejections = new Semaphore(0);
          RejectedExecutionHandler blocking =
              (task, full) -> {
                rejections.release();
                put(task, full);
              };
          ExecutorService pool = full(stage, queue.get(), blocking);
          return turn -> {
            CountDownLatch busy = new CountDownLatch(1);
            turn.asOther(
                other ->
                    pool.execute(
                        () -> {
                          rejections.drainPermits();
                          busy.countDown();
                          rejections.acquireUninterruptibly();
                        }));
            Waits.await(busy);
            for (int i = 0; i < 2; i++) {
              pool.execute(turn.heldProbe());
              turn.asOther(other -> stage.keep(pool.submit(other.heldProbe())));
            }
          };
        });
  }

  private static ExecutorService full(
      Stage stage, BlockingQueue<Runnable> queue, RejectedExecutionHandler handler) {
    return stage.executor(new ThreadPoolExecutor(1, 1, 1, DAYS, queue, handler));
  }

  private static void put(Runnable task, ThreadPoolExecutor pool) {
    try {
      pool.getQueue().put(task);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static void assertRejects(Executor pool, Runnable task) {
    assertThatThrownBy(() -> pool.execute(task)).isInstanceOf(RejectedExecutionException.class);
  }
}
