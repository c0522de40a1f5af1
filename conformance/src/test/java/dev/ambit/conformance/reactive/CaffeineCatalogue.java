package dev.ambit.conformance.reactive;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.ambit.conformance.harness.Catalogue;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * Caffeine's loaders and its housekeeping. Each key is the work that its loader or listener does.
 */
public final class CaffeineCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "an async loader",
        stage -> {
          Supplier<AsyncLoadingCache<Runnable, Integer>> cache =
              stage.lazy(
                  () -> Caffeine.newBuilder().maximumSize(10).buildAsync(CaffeineCatalogue::load));
          return turn ->
              stage.keep(cache.get().get(turn.wrap(turn.probe())).thenRun(turn.wrap(turn.probe())));
        });
    scenarios.add(
        "one load that two operations await",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          Supplier<AsyncLoadingCache<Runnable, Integer>> cache =
              stage.lazy(
                  () -> Caffeine.newBuilder().executor(pool).buildAsync(CaffeineCatalogue::load));
          return turn -> {
            turn.occupy(pool);
            Runnable key = turn.wrap(turn.heldProbe());
            stage.keep(cache.get().get(key).thenRun(turn.wrap(turn.probe())));
            turn.asOther(
                other -> stage.keep(cache.get().get(key).thenRun(other.wrap(other.probe()))));
          };
        });
    scenarios.add(
        "an eviction is not the work of whoever set it off",
        stage -> {
          Supplier<Cache<Runnable, Integer>> cache =
              stage.lazy(
                  () ->
                      Caffeine.newBuilder()
                          .maximumSize(0)
                          .<Runnable, Integer>removalListener((key, value, cause) -> key.run())
                          .build());
          return turn -> cache.get().put(turn.rootProbe(), 1);
        });
    scenarios.add(
        "the expiry timer keeps nothing",
        stage -> {
          Supplier<Cache<String, Integer>> cache =
              stage.lazy(
                  () ->
                      Caffeine.newBuilder()
                          .expireAfterWrite(Duration.ofDays(1))
                          .scheduler(Scheduler.systemScheduler())
                          .build());
          return turn -> {
            cache.get().put(turn.name(), 1);
            cache.get().cleanUp();
          };
        });
  }

  private static Integer load(Runnable key) {
    key.run();
    return 1;
  }
}
