package dev.ambit.conformance.jdk;

import static java.util.concurrent.TimeUnit.DAYS;

import dev.ambit.conformance.harness.Catalogue;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ScheduledExecutorService;

/** What {@link ForkJoinPool} has gained by JDK 25: timers, and more ways to submit. */
public final class ForkJoinSchedulerCatalogue implements Catalogue {
  @Override
  public int minimumJdk() {
    return 25;
  }

  @Override
  public void addTo(Scenarios scenarios) {
    ScheduledPoolCatalogue.addScheduler(
        scenarios, "a custom pool", () -> (ScheduledExecutorService) (Object) new ForkJoinPool(2));
    scenarios.add(
        "lazySubmit, externalSubmit and submitWithTimeout",
        stage -> {
          ForkJoinPool pool = new ForkJoinPool(2);
          stage.atEnd(pool::shutdownNow);
          return turn -> {
            Runnable lazy = turn.wrap(turn.heldProbe());
            pool.execute(() -> stage.keep(pool.lazySubmit(ForkJoinTask.adapt(lazy))));
            stage.keep(pool.externalSubmit(ForkJoinTask.adapt(turn.wrap(turn.heldProbe()))));
            stage.keep(
                pool.submitWithTimeout(
                    Executors.callable(turn.wrap(turn.heldProbe())), 1, DAYS, null));
          };
        });
  }
}
