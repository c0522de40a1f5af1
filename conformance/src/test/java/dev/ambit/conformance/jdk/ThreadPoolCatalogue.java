package dev.ambit.conformance.jdk;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** {@link ThreadPoolExecutor} with each kind of queue, and its subclasses. */
public final class ThreadPoolCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    Queues.all().forEach((name, queue) -> addQueue(scenarios, name, queue));
    addFactories(scenarios);
    addTypedTasks(scenarios);
    addWorkers(scenarios);
  }

  static void submitInEveryWay(Stage stage, Turn turn, ExecutorService executor) throws Exception {
    executor.execute(turn.probe());
    stage.keep(executor.submit(turn.probe()));
    stage.keep(executor.submit(turn.probe(), "result"));
    stage.keep(executor.submit(Executors.callable(turn.probe())));
    stage.keep(executor.invokeAll(List.of(Executors.callable(turn.probe()))));
    executor.invokeAny(List.of(Executors.callable(turn.probe())));
    CompletionService<Object> completions = new ExecutorCompletionService<>(executor);
    stage.keep(completions.submit(Executors.callable(turn.probe())));
    stage.keep(completions);
  }

  private static void addQueue(
      Scenarios scenarios, String name, Supplier<BlockingQueue<Runnable>> queue) {
    scenarios.add(
        name + ": every way to submit",
        stage -> {
          ExecutorService pool = stage.executor(Queues.pool(stage, 1, queue.get()));
          return turn -> submitInEveryWay(stage, turn, pool);
        });
    scenarios.add(
        name + ": queued between other operations' tasks",
        stage -> {
          ExecutorService pool = stage.executor(Queues.pool(stage, 1, queue.get()));
          return turn -> {
            turn.occupy(pool);
            turn.asOther(other -> pool.execute(other.heldProbe()));
            pool.execute(turn.heldProbe());
            turn.asOther(other -> stage.keep(pool.submit(other.heldProbe())));
          };
        });
    scenarios.add(
        name + ": one task object, many submitters",
        stage -> {
          ExecutorService pool = stage.executor(Queues.pool(stage, 1, queue.get()));
          SharedTask task = new SharedTask(stage);
          return turn -> {
            turn.occupy(pool);
            pool.execute(task.onceFor(turn));
            turn.asOther(other -> pool.execute(task.onceFor(other)));
            pool.execute(task.onceFor(turn));
          };
        });
  }

  private static void addFactories(Scenarios scenarios) {
    Map<String, Supplier<ExecutorService>> pools = new TreeMap<>();
    pools.put("newSingleThreadExecutor", Executors::newSingleThreadExecutor);
    pools.put("newFixedThreadPool", () -> Executors.newFixedThreadPool(4));
    pools.put("newCachedThreadPool", Executors::newCachedThreadPool);
    pools.put(
        "a fair SynchronousQueue",
        () -> new ThreadPoolExecutor(0, 100, 1, DAYS, new SynchronousQueue<>(true)));
    pools.put(
        "no core threads, and workers that time out",
        () -> new ThreadPoolExecutor(0, 1, 1, NANOSECONDS, new LinkedBlockingQueue<>()));
    pools.put(
        "a factory of daemons",
        () -> Executors.newFixedThreadPool(2, InfrastructureCatalogue::daemon));
    pools.forEach(
        (name, factory) ->
            scenarios.add(
                name,
                stage -> {
                  Supplier<ExecutorService> pool = stage.lazy(() -> stage.executor(factory.get()));
                  return turn -> submitInEveryWay(stage, turn, pool.get());
                }));
    scenarios.add(
        "one task object in two pools",
        stage -> {
          ExecutorService slow = stage.executor(Queues.pool(stage, 1, new ArrayBlockingQueue<>(9)));
          ExecutorService quick = stage.executor(Executors.newCachedThreadPool());
          return turn -> {
            Probe first = turn.probe();
            Queue<Probe> inOrderOfRunning = new ConcurrentLinkedQueue<>(List.of(first));
            Runnable task = () -> inOrderOfRunning.remove().run();
            turn.occupy(slow);
            turn.asOther(
                other -> {
                  inOrderOfRunning.add(other.probe());
                  slow.execute(task);
                });
            quick.execute(task);
            first.await();
          };
        });
    scenarios.add(
        "a FutureTask made by one operation and submitted by another",
        stage -> {
          ExecutorService pool = stage.executor(Executors.newSingleThreadExecutor());
          return turn -> {
            Probe probe = turn.probe();
            Runnable[] made = new Runnable[1];
            turn.asOther(other -> made[0] = stage.keep(new FutureTask<>(probe, null)));
            pool.execute(made[0]);
          };
        });
    scenarios.add(
        "a task that resubmits itself",
        stage -> {
          ExecutorService pool = stage.executor(Executors.newFixedThreadPool(2));
          return turn -> {
            Probe probe = turn.heldProbe();
            Probe all = turn.probe(50);
            AtomicInteger left = new AtomicInteger(50);
            pool.execute(
                new Runnable() {
                  @Override
                  public void run() {
                    probe.run();
                    all.run();
                    if (left.decrementAndGet() > 0) {
                      pool.execute(this);
                    }
                  }
                });
          };
        });
  }

  private record Ranked(int rank, Runnable body) implements Runnable, Delayed {
    @Override
    public void run() {
      body.run();
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return 0;
    }

    @Override
    public int compareTo(Delayed other) {
      return Integer.compare(rank, ((Ranked) other).rank);
    }
  }

  @SuppressWarnings("unchecked") // As its users must: the pool only ever gives it Ranked tasks.
  private static BlockingQueue<Runnable> delayQueue() {
    return (BlockingQueue<Runnable>) (BlockingQueue<?>) new DelayQueue<Ranked>();
  }

  private static void addTypedTasks(Scenarios scenarios) {
    addOrdered(scenarios, "comparable tasks keep their order", PriorityBlockingQueue::new);
    addOrdered(
        scenarios, "a DelayQueue gets its own kind of task", ThreadPoolCatalogue::delayQueue);
    scenarios.add(
        "equal tasks of different operations",
        stage -> {
          ExecutorService pool =
              stage.executor(Queues.pool(stage, 1, new PriorityBlockingQueue<>()));
          return turn -> {
            turn.occupy(task -> pool.execute(new Alike(0, task)));
            pool.execute(new Alike(2, turn.probe()));
            turn.asOther(other -> pool.execute(new Alike(1, other.probe())));
          };
        });
    scenarios.add(
        "a subclass's hooks get the user's task, in its submitter's operation",
        stage -> {
          ThreadPoolExecutor hooked =
              new ThreadPoolExecutor(1, 1, 1, DAYS, new LinkedBlockingQueue<>()) {
                @Override
                protected void beforeExecute(Thread worker, Runnable task) {
                  runIfUnwrapped(task);
                }

                @Override
                protected void afterExecute(Runnable task, Throwable failure) {
                  runIfUnwrapped(task);
                }

                private void runIfUnwrapped(Runnable task) {
                  stage.check(task instanceof Ranked, "A hook was given " + task.getClass());
                  task.run();
                }
              };
          ExecutorService pool = stage.executor(hooked);
          return turn -> pool.execute(new Ranked(0, turn.probe(3)));
        });
    scenarios.add(
        "a subclass with wrappers and futures of its own",
        stage -> {
          ExecutorService pool =
              stage.executor(
                  new ThreadPoolExecutor(1, 1, 1, DAYS, new PriorityBlockingQueue<>()) {
                    @Override
                    public void execute(Runnable task) {
                      super.execute(new Ranked(0, task));
                    }

                    @Override
                    protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
                      return new FutureTask<>(task) {};
                    }
                  });
          return turn -> submitInEveryWay(stage, turn, pool);
        });
  }

  /** Equal to every other, so only its identity tells whose it is. */
  private record Alike(int rank, Runnable body) implements Runnable, Comparable<Alike> {
    @Override
    public void run() {
      body.run();
    }

    @Override
    public int compareTo(Alike other) {
      return Integer.compare(rank, other.rank);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Alike;
    }

    @Override
    public int hashCode() {
      return 0;
    }
  }

  private static void addOrdered(
      Scenarios scenarios, String name, Supplier<BlockingQueue<Runnable>> queue) {
    scenarios.add(
        name,
        stage -> {
          ThreadPoolExecutor raw = Queues.pool(stage, 1, queue.get());
          ExecutorService pool = stage.executor(raw);
          return turn -> {
            AtomicBoolean urgentRan = new AtomicBoolean();
            Probe last = turn.probe();
            turn.occupy(task -> raw.execute(new Ranked(0, task)));
            pool.execute(
                new Ranked(2, () -> stage.check(last.pass(urgentRan.get()), "The order changed")));
            turn.asOther(
                other -> {
                  Probe urgent = other.probe();
                  pool.execute(new Ranked(1, () -> urgentRan.set(urgent.pass(true))));
                });
          };
        });
  }

  private static void addWorkers(Scenarios scenarios) {
    scenarios.add(
        "a task put straight into a LinkedBlockingQueue",
        stage -> {
          ThreadPoolExecutor pool = Queues.pool(stage, 1, new LinkedBlockingQueue<>());
          pool.prestartAllCoreThreads();
          return turn -> pool.getQueue().put(turn.wrap(turn.heldProbe()));
        });
    scenarios.add(
        "an idle worker keeps nothing of its last task",
        stage -> {
          ExecutorService pool = stage.executor(Executors.newSingleThreadExecutor());
          return turn -> turn.asOther(other -> pool.execute(other.probe()));
        });
    scenarios.add(
        "prestarted workers, and their factory's own code, are in the root",
        stage ->
            turn -> {
              Probe probe = turn.rootProbe();
              ThreadPoolExecutor pool = Queues.pool(stage, 1, new LinkedBlockingQueue<>());
              pool.setThreadFactory(worker -> new Thread(() -> probe.pass(worker).run()));
              pool.prestartAllCoreThreads();
            });
    scenarios.add(
        "a task that throws: its handler, and the worker that replaces its own",
        stage -> {
          Queue<Probe> handled = new ConcurrentLinkedQueue<>();
          ThreadFactory factory =
              worker -> {
                Thread thread = new Thread(worker);
                thread.setUncaughtExceptionHandler((failed, failure) -> handled.remove().run());
                return stage.keep(thread);
              };
          ExecutorService pool = stage.executor(Executors.newFixedThreadPool(1, factory));
          return turn -> {
            handled.add(turn.probe());
            pool.execute(ThreadCatalogue::fail);
            turn.asOther(other -> pool.execute(other.probe()));
          };
        });
  }
}
