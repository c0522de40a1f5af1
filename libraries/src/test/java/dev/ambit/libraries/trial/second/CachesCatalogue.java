package dev.ambit.libraries.trial.second;

import com.alibaba.druid.pool.DruidDataSource;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import net.jodah.expiringmap.ExpiringMap;
import org.cache2k.Cache;
import org.cache2k.Cache2kBuilder;
import org.cache2k.event.CacheEntryExpiredListener;
import org.cache2k.event.CacheEntryUpdatedListener;

/** cache2k, ExpiringMap and Druid. */
public final class CachesCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "cache2k tells a listener of one key's updates",
        FirstUse.queued(
            (stage, witness) -> {
              CacheEntryUpdatedListener<String, String> listener =
                  (cache, old, entry) -> witness.see(entry.getValue());
              Cache<String, String> cache =
                  stage.closing(
                      Cache2kBuilder.of(String.class, String.class)
                          .addAsyncListener(listener)
                          .build());
              cache.put("key", "first");
              return message -> cache.put("key", message);
            }));
    scenarios.add(
        "cache2k expires entries",
        FirstUse.together(
            (stage, witness) -> {
              CacheEntryExpiredListener<String, String> listener =
                  (cache, entry) -> witness.see(entry.getKey());
              Cache<String, String> cache =
                  stage.closing(
                      Cache2kBuilder.of(String.class, String.class)
                          .expireAfterWrite(200, TimeUnit.MILLISECONDS)
                          .timerLag(50, TimeUnit.MILLISECONDS)
                          .addListener(listener)
                          .build());
              return message -> cache.put(message, "value");
            }));
    scenarios.add(
        "cache2k loads for the caller",
        OwnWork.onEachKindOfThread(
            stage -> {
              Supplier<Cache<Probe, String>> cache =
                  stage.lazy(
                      () ->
                          stage.closing(
                              Cache2kBuilder.of(Probe.class, String.class)
                                  .loader(probe -> probe.pass("value"))
                                  .build()));
              return turn -> Waits.await(cache.get().loadAll(List.of(turn.probe())));
            }));
    scenarios.add(
        "ExpiringMap expires entries",
        FirstUse.together(
            (stage, witness) -> {
              Map<String, String> map =
                  ExpiringMap.builder()
                      .expiration(200, TimeUnit.MILLISECONDS)
                      .<String, String>expirationListener((key, value) -> witness.see(key))
                      .build();
              return message -> map.put(message, "value");
            }));
    scenarios.add(
        "Druid opens connections",
        FirstUse.oneByOne(
            (stage, witness) -> {
              DruidDataSource pool = druid(stage, witness::seeLatest);
              pool.setPhyMaxUseCount(1);
              return message -> pool.getConnection().close();
            }));
    scenarios.add(
        "Druid lends to the caller",
        OwnWork.borrowing(stage -> druid(stage, () -> {})::getConnection));
  }

  private static DruidDataSource druid(Stage stage, Runnable opening) {
    DruidDataSource pool =
        new DruidDataSource() {
          @Override
          public Connection createPhysicalConnection(String url, Properties settings)
              throws SQLException {
            opening.run();
            return super.createPhysicalConnection(url, settings);
          }
        };
    pool.setUrl("jdbc:h2:mem:druid");
    pool.setMaxActive(1);
    pool.setTestWhileIdle(false);
    return stage.closing(pool);
  }
}
