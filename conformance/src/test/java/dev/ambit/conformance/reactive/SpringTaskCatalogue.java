package dev.ambit.conformance.reactive;

import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import dev.ambit.conformance.harness.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.PeriodicTrigger;

/** Spring's task executors and schedulers. */
public final class SpringTaskCatalogue implements OlderVersions {
  @Override
  public void addTo(Scenarios scenarios) {
    OlderVersions.requireLoaded(SimpleAsyncTaskExecutor.class);
    OlderVersions.requireLoaded(ThreadPoolTaskExecutor.class);
    pooled(scenarios, "", executor -> {});
    pooled(scenarios, ", daemon", executor -> executor.setDaemon(true));
    pooled(
        scenarios, ", thread factory", it -> it.setThreadFactory(Executors.defaultThreadFactory()));
    pooled(scenarios, ", decorated", it -> it.setTaskDecorator(task -> () -> task.run()));
    simple(scenarios, "", executor -> {});
    simple(scenarios, ", daemon", executor -> executor.setDaemon(true));
    simple(
        scenarios, ", thread factory", it -> it.setThreadFactory(Executors.defaultThreadFactory()));
    simple(scenarios, ", limited", executor -> executor.setConcurrencyLimit(4));
    if (Runtime.version().feature() >= 21) {
      pooled(scenarios, ", virtual", executor -> executor.setVirtualThreads(true));
      simple(scenarios, ", virtual", executor -> executor.setVirtualThreads(true));
    }
    scheduler(
        scenarios,
        "ThreadPoolTaskScheduler",
        stage -> {
          ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
          scheduler.initialize();
          stage.atEnd(scheduler::shutdown);
          return scheduler;
        });
    scheduler(
        scenarios,
        "SimpleAsyncTaskScheduler",
        stage -> stage.closing(new SimpleAsyncTaskScheduler()));
  }

  private static void pooled(
      Scenarios scenarios, String variant, Consumer<ThreadPoolTaskExecutor> settings) {
    scenarios.add(
        "ThreadPoolTaskExecutor" + variant,
        stage -> {
          Supplier<ThreadPoolTaskExecutor> executor =
              stage.lazy(
                  () -> {
                    ThreadPoolTaskExecutor made = new ThreadPoolTaskExecutor();
                    settings.accept(made);
                    made.initialize();
                    stage.atEnd(made::shutdown);
                    return made;
                  });
          return turn -> {
            turn.occupy(executor.get());
            executor.get().execute(turn.wrap(turn.heldProbe()));
            stage.keep(executor.get().submit(turn.wrap(turn.heldProbe())));
            stage.keep(executor.get().submitCompletable(turn.wrap(turn.heldProbe())));
          };
        });
  }

  private static void simple(
      Scenarios scenarios, String variant, Consumer<SimpleAsyncTaskExecutor> settings) {
    scenarios.add(
        "SimpleAsyncTaskExecutor" + variant,
        stage -> {
          SimpleAsyncTaskExecutor executor = stage.closing(new SimpleAsyncTaskExecutor());
          settings.accept(executor);
          return turn -> {
            CountDownLatch closed = new CountDownLatch(1);
            turn.afterwards(closed::countDown);
            WrappedProbe held = turn.heldCallback();
            executor.execute(
                turn.wrap(
                    () -> {
                      Waits.await(closed);
                      held.run();
                    }));
            stage.keep(executor.submit(turn.wrap(turn.probe())));
          };
        });
  }

  private static void scheduler(
      Scenarios scenarios, String name, Function<Stage, TaskScheduler> factory) {
    scenarios.add(
        name + ", once",
        stage -> {
          Supplier<TaskScheduler> scheduler = stage.lazy(() -> factory.apply(stage));
          return turn ->
              stage.keep(
                  scheduler.get().schedule(turn.wrap(turn.probe()), Instant.now().plusMillis(2)));
        });
    scenarios.add(
        name + ": periodic tasks run in the root",
        stage -> {
          Supplier<TaskScheduler> scheduler = stage.lazy(() -> factory.apply(stage));
          Duration period = Duration.ofMillis(5);
          return turn -> {
            Probe fixed = turn.rootProbe(2);
            Probe triggered = turn.rootProbe(2);
            List<Future<?>> tasks =
                List.of(
                    scheduler.get().scheduleAtFixedRate(fixed, period),
                    scheduler.get().schedule(triggered, new PeriodicTrigger(period)));
            try {
              fixed.await();
              triggered.await();
            } finally {
              tasks.forEach(task -> task.cancel(false));
            }
          };
        });
  }
}
