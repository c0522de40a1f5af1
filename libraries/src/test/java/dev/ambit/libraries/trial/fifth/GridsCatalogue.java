package dev.ambit.libraries.trial.fifth;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.map.MapLoader;
import com.hazelcast.topic.ITopic;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.libraries.trial.Servers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import net.rubyeye.xmemcached.MemcachedClient;
import net.rubyeye.xmemcached.XMemcachedClientBuilder;
import org.infinispan.Cache;
import org.infinispan.configuration.cache.ConfigurationBuilder;
import org.infinispan.configuration.global.GlobalConfigurationBuilder;
import org.infinispan.manager.DefaultCacheManager;
import org.infinispan.notifications.Listener;
import org.infinispan.notifications.cachelistener.annotation.CacheEntryCreated;
import org.infinispan.notifications.cachelistener.annotation.CacheEntryExpired;
import org.infinispan.notifications.cachelistener.event.CacheEntryCreatedEvent;
import org.infinispan.notifications.cachelistener.event.CacheEntryExpiredEvent;
import org.redisson.Redisson;
import org.redisson.api.RTopic;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;

/** Hazelcast, Infinispan, Redisson and XMemcached. */
public final class GridsCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Hazelcast delivers a topic", FirstUse.queued(GridsCatalogue::topic));
    scenarios.add("Hazelcast loads a map's entries", FirstUse.oneByOne(GridsCatalogue::loader));
    scenarios.add(
        "Infinispan tells an asynchronous listener",
        FirstUse.oneByOne(
            (stage, witness) -> {
              Cache<String, String> cache = infinispan(stage, new Created(witness));
              return message -> cache.put(message, message);
            }));
    scenarios.add(
        "Infinispan expires entries",
        FirstUse.together(
            (stage, witness) -> {
              Cache<String, String> cache = infinispan(stage, new Expired(witness));
              return message -> cache.put(message, message, 10, TimeUnit.MILLISECONDS);
            }));
    scenarios.add(
        "Redisson delivers a topic", FirstUse.queued(Servers::redis, GridsCatalogue::redisson));
    scenarios.add(
        "XMemcached waits for a value, as the caller",
        OwnWork.onEachKindOfThread(GridsCatalogue::xmemcached));
  }

  private static HazelcastInstance hazelcast(Stage stage, Config config) {
    config.setProperty("hazelcast.phone.home.enabled", "false");
    config.setProperty("hazelcast.logging.type", "none");
    config.setProperty("hazelcast.socket.bind.any", "false");
    config.setProperty("hazelcast.local.localAddress", Loopback.HOST);
    config.getNetworkConfig().setPort(0);
    config.getNetworkConfig().getJoin().getAutoDetectionConfig().setEnabled(false);
    config.getNetworkConfig().getJoin().getMulticastConfig().setEnabled(false);
    HazelcastInstance member = Hazelcast.newHazelcastInstance(config);
    stage.atEnd(member.getLifecycleService()::terminate);
    return member;
  }

  private static Sender topic(Stage stage, Witness witness) {
    ITopic<String> topic = hazelcast(stage, new Config()).getTopic("trial");
    topic.addMessageListener(message -> witness.see(message.getMessageObject()));
    return topic::publish;
  }

  private static Sender loader(Stage stage, Witness witness) {
    Config config = new Config();
    config
        .getMapConfig("trial")
        .getMapStoreConfig()
        .setEnabled(true)
        .setImplementation(
            new MapLoader<String, String>() {
              @Override
              public String load(String key) {
                witness.see(key);
                return key;
              }

              @Override
              public Map<String, String> loadAll(Collection<String> keys) {
                return Map.of();
              }

              @Override
              public Iterable<String> loadAllKeys() {
                return List.of();
              }
            });
    IMap<String, String> map = hazelcast(stage, config).getMap("trial");
    return message -> assertThat(map.get(message)).isEqualTo(message);
  }

  private static Cache<String, String> infinispan(Stage stage, Object listener) {
    var manager =
        stage.closing(
            new DefaultCacheManager(
                new GlobalConfigurationBuilder().nonClusteredDefault().build()));
    manager.defineConfiguration(
        "trial", new ConfigurationBuilder().expiration().wakeUpInterval(20).build());
    Cache<String, String> cache = manager.getCache("trial");
    cache.addListener(listener);
    return cache;
  }

  /** Infinispan finds its method by reflection. */
  @Listener(sync = false, observation = Listener.Observation.POST)
  public record Created(Witness witness) {
    @CacheEntryCreated
    public void created(CacheEntryCreatedEvent<String, String> event) {
      witness.see(event.getKey());
    }
  }

  /** Infinispan finds its method by reflection. */
  @Listener
  public record Expired(Witness witness) {
    @CacheEntryExpired
    public void expired(CacheEntryExpiredEvent<String, String> event) {
      witness.see(event.getKey());
    }
  }

  private static Sender redisson(Stage stage, Witness witness, int port) {
    var config = new org.redisson.config.Config();
    config
        .useSingleServer()
        .setAddress("redis://" + Loopback.HOST + ":" + port)
        .setConnectionMinimumIdleSize(1)
        .setDnsMonitoringInterval(-1);
    RedissonClient client = Redisson.create(config);
    stage.atEnd(client::shutdown);
    RTopic topic = client.getTopic("trial", StringCodec.INSTANCE);
    topic.addListener(String.class, (channel, message) -> witness.see(message));
    return topic::publish;
  }

  private static Script xmemcached(Stage stage) throws IOException {
    InetSocketAddress server = Peers.memcached(stage);
    Supplier<MemcachedClient> client =
        stage.lazy(
            () -> {
              var builder = new XMemcachedClientBuilder(List.of(server));
              builder.getConfiguration().setSessionIdleTimeout(0);
              MemcachedClient started = builder.build();
              stage.atEnd(started::shutdown);
              return started;
            });
    return turn -> {
      assertThat(client.get().<String>get("key")).isNull();
      turn.probe().run();
    };
  }
}
