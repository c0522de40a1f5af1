package dev.ambit.conformance.workers;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;

/** Executors that no table knows, each first used inside an operation. */
public final class HandWrittenExecutorCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    executor(scenarios, "own threads and a monitor", MonitorPool::new);
    executor(scenarios, "one at a time, each submitting the next", stage -> new Relay(pool(stage)));
    executor(scenarios, "a drain task", stage -> new Draining(pool(stage)));
    executor(scenarios, "a limit on a pool", stage -> new Limiter(pool(stage)));
    executor(scenarios, "a queue's add", HandWrittenExecutorCatalogue::overQueue);
    scenarios.add(
        "submit, and shutdownNow returns the very tasks",
        stage ->
            turn -> {
              MonitorPool pool = stage.keep(new MonitorPool(stage));
              Waits.await(stage.keep(pool.submit(turn.wrap(turn.heldProbe()))));
              turn.occupy(pool);
              Runnable task = stage.keep(() -> stage.check(false, "It was withdrawn"));
              pool.execute(task);
              stage.check(pool.shutdownNow().get(0) == task, "The executor saw another object");
            });
    scenarios.add(
        "a rejected task keeps nothing",
        stage -> {
          MonitorPool pool = new MonitorPool(stage);
          pool.shutdown();
          Runnable task = () -> {};
          return turn -> {
            try {
              pool.execute(task);
              stage.check(false, "It was not rejected");
            } catch (RejectedExecutionException expected) {
              turn.probe().run();
            }
          };
        });
    scenarios.add(
        "a task that was dropped unseen does not lend its scope to the next submission",
        stage ->
            turn -> {
              MonitorPool pool = new MonitorPool(stage);
              Probe probe = turn.probe();
              turn.occupy(pool);
              turn.asOther(other -> pool.execute(probe));
              pool.dropAll();
              pool.execute(turn.wrap(probe));
              stage.afterAllTurns(
                  () -> {
                    probe.await();
                    pool.shutdown();
                  });
            });
    scenarios.add(
        "a task that waits somewhere is still an ordinary object",
        stage ->
            turn -> {
              Queue<Runnable> waiting = stage.keep(new ConcurrentLinkedQueue<>());
              Probe probe = turn.probe();
              turn.asOther(other -> waiting.add(probe));
              Callers.call(probe);
            });
    scenarios.add(
        "a pool's queue is cleared, and another operation adds the same task",
        stage ->
            turn -> {
              BlockingQueue<Runnable> queue = new LinkedTransferQueue<>();
              Executor pool = stage.executor(new ThreadPoolExecutor(1, 1, 0, TimeUnit.DAYS, queue));
              Probe probe = turn.probe();
              turn.occupy(pool);
              turn.asOther(other -> pool.execute(probe));
              queue.clear();
              queue.add(turn.wrap(probe));
            });
  }

  private static void executor(Scenarios scenarios, String name, Function<Stage, Executor> kind) {
    scenarios.add(
        name,
        stage -> {
          Supplier<Executor> executor = stage.lazy(() -> kind.apply(stage));
          return turn -> executor.get().execute(turn.wrap(turn.heldProbe()));
        });
    scenarios.add(
        name + ", behind other operations' tasks",
        stage -> {
          Supplier<Executor> executor = stage.lazy(() -> kind.apply(stage));
          return turn -> {
            Executor shared = executor.get();
            turn.occupy(shared);
            shared.execute(turn.wrap(turn.heldProbe()));
            turn.asOther(other -> shared.execute(other.wrap(other.heldProbe())));
          };
        });
  }

  private static ExecutorService pool(Stage stage) {
    return stage.executor(Executors.newSingleThreadExecutor());
  }

  private static Executor overQueue(Stage stage) {
    BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
    Starts.THREAD.begin(
        stage,
        () -> {
          while (true) {
            queue.take().run();
          }
        });
    return queue::add;
  }

  private static final class Callers {
    static void call(Runnable task) {
      task.run();
    }
  }

  private static final class MonitorPool extends AbstractExecutorService {
    private final List<Runnable> tasks = new ArrayList<>();
    private boolean shutDown;

    MonitorPool(Stage stage) {
      Starts.THREAD.accept(stage, new Worker());
    }

    private final class Worker implements Runnable {
      @Override
      public void run() {
        for (Runnable task; (task = next()) != null; ) {
          task.run();
        }
      }
    }

    synchronized Runnable next() {
      try {
        while (tasks.isEmpty() && !shutDown) {
          wait();
        }
        return tasks.isEmpty() ? null : tasks.remove(0);
      } catch (InterruptedException stopped) {
        return null;
      }
    }

    @Override
    public synchronized void execute(Runnable task) {
      if (shutDown) {
        throw new RejectedExecutionException();
      }
      tasks.add(task);
      notifyAll();
    }

    synchronized List<Runnable> dropAll() {
      List<Runnable> dropped = List.copyOf(tasks);
      tasks.clear();
      return dropped;
    }

    @Override
    public synchronized void shutdown() {
      shutDown = true;
      notifyAll();
    }

    @Override
    public List<Runnable> shutdownNow() {
      shutdown();
      return dropAll();
    }

    @Override
    public synchronized boolean isShutdown() {
      return shutDown;
    }

    @Override
    public synchronized boolean isTerminated() {
      return shutDown && tasks.isEmpty();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      throw new UnsupportedOperationException();
    }
  }

  private static final class Relay implements Executor {
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private final Executor pool;
    private Runnable active;

    Relay(Executor pool) {
      this.pool = pool;
    }

    @Override
    public synchronized void execute(Runnable task) {
      waiting.add(
          () -> {
            try {
              task.run();
            } finally {
              passOn();
            }
          });
      if (active == null) {
        passOn();
      }
    }

    private synchronized void passOn() {
      active = waiting.poll();
      if (active != null) {
        pool.execute(active);
      }
    }
  }

  private static final class Draining implements Executor {
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Executor pool;

    Draining(Executor pool) {
      this.pool = pool;
    }

    @Override
    public void execute(Runnable task) {
      waiting.add(task);
      schedule();
    }

    private void schedule() {
      if (!waiting.isEmpty() && scheduled.compareAndSet(false, true)) {
        pool.execute(this::drain);
      }
    }

    private void drain() {
      for (Runnable task; (task = waiting.poll()) != null; ) {
        task.run();
      }
      scheduled.set(false);
      schedule();
    }
  }

  /** Gives its pool the user's own task, at once or from the end of another. */
  private static final class Limiter implements Executor {
    private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
    private final Executor pool;
    private boolean busy;

    Limiter(Executor pool) {
      this.pool = pool;
    }

    @Override
    public synchronized void execute(Runnable task) {
      waiting.add(task);
      if (!busy) {
        next();
      }
    }

    private synchronized void next() {
      Runnable task = waiting.poll();
      busy = task != null;
      if (task != null) {
        pool.execute(task);
        pool.execute(this::next);
      }
    }
  }
}
