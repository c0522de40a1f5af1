package dev.ambit.libraries.trial.first;

import com.mchange.v2.c3p0.AbstractConnectionCustomizer;
import com.mchange.v2.c3p0.ComboPooledDataSource;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import java.sql.Connection;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.ehcache.Cache;
import org.ehcache.CacheManager;
import org.ehcache.config.builders.CacheConfigurationBuilder;
import org.ehcache.config.builders.CacheEventListenerConfigurationBuilder;
import org.ehcache.config.builders.CacheManagerBuilder;
import org.ehcache.config.builders.ResourcePoolsBuilder;
import org.ehcache.config.builders.WriteBehindConfigurationBuilder;
import org.ehcache.event.EventType;
import org.ehcache.spi.loaderwriter.CacheLoaderWriter;
import org.jspecify.annotations.Nullable;

/** Commons Pool, c3p0 and Ehcache. */
public final class StoresCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Commons Pool evicts",
        FirstUse.oneByOne(
            (stage, witness) -> {
              GenericObjectPool<Object> pool = commonsPool(stage, witness::seeLatest);
              pool.setTestWhileIdle(true);
              pool.setDurationBetweenEvictionRuns(Duration.ofMillis(20));
              return message -> pool.returnObject(pool.borrowObject());
            }));
    scenarios.add(
        "Commons Pool lends to the caller",
        OwnWork.borrowing(
            stage -> {
              GenericObjectPool<Object> pool = commonsPool(stage, () -> {});
              return () -> {
                Object item = pool.borrowObject();
                return () -> pool.returnObject(item);
              };
            }));
    scenarios.add(
        "c3p0 opens connections",
        FirstUse.oneByOne(
            (stage, witness) -> {
              ComboPooledDataSource pool = c3p0(stage);
              Customizer.WITNESSES.put(pool.getIdentityToken(), witness);
              pool.setConnectionCustomizerClassName(Customizer.class.getName());
              return message -> {
                pool.softResetAllUsers();
                pool.getConnection().close();
              };
            }));
    scenarios.add(
        "c3p0 lends to the caller", OwnWork.borrowing(stage -> c3p0(stage)::getConnection));
    scenarios.add(
        "Ehcache tells an ordered listener",
        FirstUse.queued(
            (stage, witness) ->
                ehcache(
                    stage,
                    cache()
                        .withService(
                            CacheEventListenerConfigurationBuilder.newEventListenerConfiguration(
                                    event -> witness.see((String) event.getKey()),
                                    EventType.CREATED)
                                .ordered()
                                .asynchronous()))));
    scenarios.add(
        "Ehcache writes behind",
        FirstUse.queued(
            (stage, witness) ->
                ehcache(
                    stage,
                    cache()
                        .withLoaderWriter(new Writer(witness))
                        .withService(
                            WriteBehindConfigurationBuilder
                                .newUnBatchedWriteBehindConfiguration()))));
    scenarios.add(
        "Ehcache writes behind in batches",
        FirstUse.together(
            (stage, witness) ->
                ehcache(
                    stage,
                    cache()
                        .withLoaderWriter(new Writer(witness))
                        .withService(
                            WriteBehindConfigurationBuilder.newBatchedWriteBehindConfiguration(
                                1, TimeUnit.SECONDS, 2)))));
  }

  private static GenericObjectPool<Object> commonsPool(Stage stage, Runnable validation) {
    GenericObjectPool<Object> pool =
        new GenericObjectPool<>(
            new BasePooledObjectFactory<>() {
              @Override
              public Object create() {
                return new Object();
              }

              @Override
              public PooledObject<Object> wrap(Object item) {
                return new DefaultPooledObject<>(item);
              }

              @Override
              public boolean validateObject(PooledObject<Object> item) {
                validation.run();
                return true;
              }
            });
    pool.setMaxTotal(1);
    return stage.closing(pool);
  }

  private static ComboPooledDataSource c3p0(Stage stage) {
    ComboPooledDataSource pool = new ComboPooledDataSource();
    pool.setJdbcUrl("jdbc:h2:mem:c3p0");
    pool.setInitialPoolSize(0);
    pool.setMinPoolSize(0);
    pool.setMaxPoolSize(1);
    pool.setAcquireIncrement(1);
    stage.atEnd(pool::close);
    return pool;
  }

  /** c3p0 makes it from its name. */
  public static final class Customizer extends AbstractConnectionCustomizer {
    private static final Map<String, Witness> WITNESSES = new ConcurrentHashMap<>();

    @Override
    public void onAcquire(Connection connection, String pool) {
      WITNESSES.get(pool).seeLatest();
    }
  }

  private static CacheConfigurationBuilder<String, String> cache() {
    return CacheConfigurationBuilder.newCacheConfigurationBuilder(
        String.class, String.class, ResourcePoolsBuilder.heap(100));
  }

  private static Sender ehcache(Stage stage, CacheConfigurationBuilder<String, String> settings) {
    CacheManager manager = stage.closing(CacheManagerBuilder.newCacheManagerBuilder().build(true));
    Cache<String, String> cache = manager.createCache("trial", settings);
    return message -> cache.put(message, "value");
  }

  private record Writer(Witness witness) implements CacheLoaderWriter<String, String> {
    @Override
    public @Nullable String load(String key) {
      return null;
    }

    @Override
    public void write(String key, String value) {
      witness.see(key);
    }

    @Override
    public void delete(String key) {}
  }
}
