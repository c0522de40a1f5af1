package dev.ambit.conformance.jdk;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import java.lang.reflect.Proxy;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** {@link ScheduledThreadPoolExecutor}. */
public final class ScheduledPoolCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    addScheduler(scenarios, "a pool", () -> new ScheduledThreadPoolExecutor(1));
    addScheduler(scenarios, "a single thread", Executors::newSingleThreadScheduledExecutor);
    addScheduler(scenarios, "decorateTask", Decorating::new);
    scenarios.add(
        "a task that is due holds its operation",
        stage -> {
          ScheduledExecutorService pool = stage.scheduler(new ScheduledThreadPoolExecutor(1));
          return turn -> {
            turn.occupy(pool);
            pool.execute(turn.heldProbe());
            turn.asOther(other -> stage.keep(pool.submit(other.heldProbe())));
          };
        });
    scenarios.add(
        "afterExecute hears of a failure in the task's operation",
        stage -> {
          Queue<Probe> handlers = new ConcurrentLinkedQueue<>();
          ScheduledExecutorService pool =
              stage.scheduler(
                  new ScheduledThreadPoolExecutor(1) {
                    @Override
                    protected void afterExecute(Runnable task, Throwable failure) {
                      handlers.remove().run();
                    }
                  });
          return turn -> {
            handlers.add(turn.probe());
            stage.keep(pool.schedule(ThreadCatalogue::fail, 1, MILLISECONDS));
          };
        });
    addWithdrawal(scenarios, "shutdownNow", (pool, task) -> pool.shutdownNow());
    addWithdrawal(scenarios, "remove", (pool, task) -> pool.remove((Runnable) task));
    addWithdrawal(scenarios, "clearing the queue", (pool, task) -> pool.getQueue().clear());
    addWithdrawal(
        scenarios,
        "a shutdown that drops delayed tasks",
        (pool, task) -> {
          pool.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
          pool.shutdown();
        });
    scenarios.add(
        "a rejected task keeps nothing",
        stage -> {
          ScheduledThreadPoolExecutor pool =
              new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
          pool.shutdown();
          return turn -> {
            stage.keep(pool.submit(() -> {}));
            stage.keep(pool.schedule(() -> {}, 1, DAYS));
          };
        });
  }

  static void addScheduler(
      Scenarios scenarios, String name, Supplier<ScheduledExecutorService> factory) {
    scenarios.add(
        name + ": every way to submit",
        stage -> {
          ScheduledExecutorService pool = stage.scheduler(factory.get());
          return turn -> ThreadPoolCatalogue.submitInEveryWay(stage, turn, pool);
        });
    scenarios.add(
        name + ": schedule",
        stage -> {
          ScheduledExecutorService pool = stage.scheduler(factory.get());
          SharedTask task = new SharedTask(stage);
          return turn -> {
            stage.keep(pool.schedule(task.onceFor(turn), 2, MILLISECONDS));
            turn.asOther(other -> stage.keep(pool.schedule(task.onceFor(other), 1, MILLISECONDS)));
            stage.keep(pool.schedule(Executors.callable(turn.probe()), 1, MILLISECONDS));
          };
        });
    scenarios.add(
        name + ": periodic tasks run in the root",
        stage -> {
          ScheduledExecutorService pool = stage.scheduler(factory.get());
          return turn -> {
            stage.keep(pool.scheduleAtFixedRate(turn.rootProbe(2), 0, 10, MILLISECONDS));
            stage.keep(pool.scheduleWithFixedDelay(turn.rootProbe(2), 1, 10, MILLISECONDS));
          };
        });
    scenarios.add(
        name + ": a cancelled timer keeps nothing",
        stage -> {
          ScheduledExecutorService pool = stage.scheduler(factory.get());
          return turn -> stage.keep(pool.schedule(() -> {}, 1, DAYS)).cancel(false);
        });
  }

  private static void addWithdrawal(
      Scenarios scenarios,
      String way,
      BiConsumer<ScheduledThreadPoolExecutor, Future<?>> withdraw) {
    scenarios.add(
        "a task keeps nothing after " + way,
        stage ->
            turn -> {
              ScheduledThreadPoolExecutor pool = new ScheduledThreadPoolExecutor(1, worker -> null);
              stage.atEnd(pool::shutdownNow);
              withdraw.accept(pool, stage.keep(pool.schedule(() -> {}, 1, DAYS)));
              if (!pool.isShutdown()) {
                withdraw.accept(pool, stage.keep(pool.submit(() -> {})));
              }
            });
  }

  private static final class Decorating extends ScheduledThreadPoolExecutor {
    Decorating() {
      super(1);
    }

    @Override
    protected <V> RunnableScheduledFuture<V> decorateTask(
        Runnable original, RunnableScheduledFuture<V> task) {
      return decorate(task);
    }

    @Override
    protected <V> RunnableScheduledFuture<V> decorateTask(
        Callable<V> original, RunnableScheduledFuture<V> task) {
      return decorate(task);
    }

    @SuppressWarnings("unchecked") // The proxy has the task's own interface.
    private static <V> RunnableScheduledFuture<V> decorate(RunnableScheduledFuture<V> task) {
      return (RunnableScheduledFuture<V>)
          Proxy.newProxyInstance(
              Decorating.class.getClassLoader(),
              new Class<?>[] {RunnableScheduledFuture.class},
              (proxy, method, arguments) -> method.invoke(task, arguments));
    }
  }
}
