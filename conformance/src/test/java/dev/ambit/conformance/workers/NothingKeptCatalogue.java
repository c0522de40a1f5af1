package dev.ambit.conformance.workers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;

/** Work that is never done, and so must not keep the operation that set it going. */
public final class NothingKeptCatalogue implements Catalogue {
  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public void addTo(Scenarios scenarios) {
    timers(
        scenarios,
        "a scheduled pool",
        stage -> {
          ScheduledExecutorService pool = stage.scheduler(Executors.newScheduledThreadPool(1));
          return task -> {
            if (!pool.isShutdown()) {
              pool.schedule(task, 10, MILLISECONDS);
            }
          };
        });
    timers(
        scenarios,
        "a delayed executor and a pool",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          return CompletableFuture.delayedExecutor(10, MILLISECONDS, pool)::execute;
        });
    timers(
        scenarios,
        "a Timer",
        stage -> {
          Timer timer = new Timer();
          stage.atEnd(() -> timer.schedule(timerTask(timer::cancel), 0));
          return task -> timer.schedule(timerTask(task), 10);
        });
    scenarios.add(
        "a task that always schedules itself again is periodic",
        stage -> {
          ScheduledExecutorService pool = stage.scheduler(Executors.newScheduledThreadPool(1));
          return turn -> pool.execute(new Evictor(pool, turn.rootProbe(2)));
        });
    scenarios.add(
        "a listener for the end of a client that outlives the operation",
        stage ->
            turn -> {
              stage.keep(new Client()).whenClosed().thenRun(() -> {});
              Client closedAtOnce = new Client();
              closedAtOnce.whenClosed().thenRun(turn.wrap(turn.probe()));
              turn.asOther(other -> closedAtOnce.whenClosed().complete(true));
            });
    scenarios.add(
        "a thread that never starts",
        stage ->
            turn -> {
              stage.keep(new Thread(() -> {}));
              stage.keep(new Thread(() -> {}));
            });
  }

  private record Evictor(ScheduledExecutorService pool, Probe eviction) implements Runnable {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void run() {
      eviction.run();
      if (!pool.isShutdown()) {
        pool.schedule(this, 10, MILLISECONDS);
      }
    }
  }

  private record Client(CompletableFuture<Boolean> whenClosed) {
    Client() {
      this(new CompletableFuture<>());
    }
  }

  private static TimerTask timerTask(Runnable task) {
    return new TimerTask() {
      @Override
      public void run() {
        task.run();
      }
    };
  }

  private static void timers(
      Scenarios scenarios, String name, Function<Stage, Consumer<Runnable>> kind) {
    scenarios.add(
        "a timer that re-arms itself for ever on " + name,
        stage -> {
          Consumer<Runnable> later = kind.apply(stage);
          return turn -> repeat(later, () -> {}, Integer.MAX_VALUE);
        });
    scenarios.add(
        "retries after the end on " + name,
        stage -> {
          Consumer<Runnable> later = kind.apply(stage);
          return turn -> {
            Runnable retry = turn.wrap(turn.probe(8));
            repeat(later, retry, 8);
          };
        });
  }

  private static void repeat(Consumer<Runnable> later, Runnable task, int times) {
    if (times > 0) {
      later.accept(
          () -> {
            task.run();
            repeat(later, task, times - 1);
          });
    }
  }
}
