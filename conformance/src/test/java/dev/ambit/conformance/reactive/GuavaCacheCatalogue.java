package dev.ambit.conformance.reactive;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.ambit.conformance.harness.Catalogue;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Guava's cache. Each key is the work that its removal does. */
public final class GuavaCacheCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "an expiry is not the work of whoever comes next",
        stage -> {
          AtomicLong now = new AtomicLong();
          Ticker ticker =
              new Ticker() {
                @Override
                public long read() {
                  return now.get();
                }
              };
          Cache<Runnable, Integer> cache =
              CacheBuilder.newBuilder()
                  .ticker(ticker)
                  .expireAfterWrite(Duration.ofNanos(1))
                  .<Runnable, Integer>removalListener(removal -> removal.getKey().run())
                  .build();
          return turn -> {
            cache.put(turn.rootProbe(), 1);
            now.addAndGet(2);
            turn.asOther(other -> cache.cleanUp());
          };
        });
  }
}
