package dev.ambit.conformance.reactive;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ambit.conformance.harness.Catalogue.Scenarios;
import dev.ambit.conformance.harness.Stage;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;
import java.util.function.Supplier;

/** For an executor with a queue of its own, which one task drains on a pool of the user's. */
final class TrampolineScenarios {
  /** Makes such an executor. */
  interface Factory {
    Trampoline over(Executor pool);
  }

  /**
   * @param schedule queues a task, and returns what cancels it, if anything does
   * @param dispose cancels every task, where the library can
   */
  record Trampoline(Function<Runnable, Runnable> schedule, Runnable dispose) {
    /** Keeps the handle, which must not keep the operation. A refusal is as good as a loss. */
    void offer(Stage stage) {
      // Reactor also reports a refusal to the thread's handler.
      Thread.currentThread()
          .setUncaughtExceptionHandler(
              (thread, it) -> stage.check(it instanceof RejectedExecutionException, it.toString()));
      try {
        stage.keep(schedule.apply(() -> {}));
      } catch (RejectedExecutionException refused) {
        // The queue may have kept the task all the same.
      } finally {
        Thread.currentThread().setUncaughtExceptionHandler(null);
      }
    }
  }

  private TrampolineScenarios() {}

  static void addTo(Scenarios scenarios, String name, Factory factory) {
    scenarios.add(
        name + " that operations share",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          Supplier<Trampoline> shared = stage.lazy(() -> factory.over(pool));
          return turn -> {
            Function<Runnable, Runnable> schedule = shared.get().schedule();
            turn.occupy(pool);
            turn.asOther(other -> stage.keep(schedule.apply(other.wrap(other.heldProbe()))));
            stage.keep(schedule.apply(turn.wrap(turn.heldProbe())));
          };
        });
    scenarios.add(
        name + ": cancelled tasks keep nothing",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          return turn -> {
            turn.occupy(pool);
            Trampoline trampoline = factory.over(pool);
            stage.keep(trampoline.schedule().apply(() -> {})).run();
            trampoline.offer(stage);
            trampoline.offer(stage);
            trampoline.dispose().run();
          };
        });
    addShutDowns(scenarios, name, factory);
    addFullPools(scenarios, name, factory);
  }

  @SuppressWarnings("UnnecessaryMethodReference") // It hides that the pool is an ExecutorService.
  private static void addShutDowns(Scenarios scenarios, String name, Factory factory) {
    Map<String, Supplier<ExecutorService>> pools = new TreeMap<>();
    pools.put("a thread pool", Executors::newSingleThreadExecutor);
    pools.put("a scheduled pool", Executors::newSingleThreadScheduledExecutor);
    pools.put("a fork-join pool", () -> new ForkJoinPool(1));
    pools.forEach(
        (kind, pooling) ->
            scenarios.add(
                name + " keeps nothing after shutdownNow of " + kind,
                stage ->
                    turn -> {
                      ExecutorService pool = stage.executor(pooling.get());
                      Trampoline trampoline = stage.keep(factory.over(pool));
                      turn.occupy(pool);
                      trampoline.offer(stage);
                      stage.keep(pool.shutdownNow());
                      turn.asOther(other -> trampoline.offer(stage));
                    }));
    scenarios.add(
        name + " keeps nothing after shutdownNow of a hidden pool that only the root had used",
        stage -> {
          ThreadPoolExecutor pool = threadless(stage, new ThreadPoolExecutor.AbortPolicy());
          Trampoline trampoline = factory.over(pool::execute);
          trampoline.offer(stage);
          stage.check(pool.shutdownNow().size() == 1, "Nothing was queued");
          return turn -> trampoline.offer(stage);
        });
  }

  private static void addFullPools(Scenarios scenarios, String name, Factory factory) {
    for (RejectedExecutionHandler policy :
        List.of(new ThreadPoolExecutor.AbortPolicy(), new ThreadPoolExecutor.DiscardPolicy())) {
      scenarios.add(
          name + " keeps nothing after " + policy.getClass().getSimpleName(),
          stage -> {
            ThreadPoolExecutor pool = threadless(stage, policy);
            Trampoline trampoline = factory.over(pool);
            pool.execute(() -> {});
            return turn -> trampoline.offer(stage);
          });
    }
    scenarios.add(
        name + " keeps nothing after DiscardOldestPolicy",
        stage -> {
          ThreadPoolExecutor pool = threadless(stage, new ThreadPoolExecutor.DiscardOldestPolicy());
          Trampoline trampoline = factory.over(pool);
          stage.afterAllTurns(() -> pool.execute(() -> {}));
          return turn -> trampoline.offer(stage);
        });
  }

  /** Returns a pool with room for one task, which stays in its queue. */
  private static ThreadPoolExecutor threadless(Stage stage, RejectedExecutionHandler policy) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(1, 1, 0, SECONDS, new ArrayBlockingQueue<>(1), any -> null, policy);
    stage.atEnd(pool::shutdownNow);
    return pool;
  }
}
