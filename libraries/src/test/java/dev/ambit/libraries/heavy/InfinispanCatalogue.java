package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.infinispan.Cache;
import org.infinispan.configuration.cache.ConfigurationBuilder;
import org.infinispan.configuration.global.GlobalConfigurationBuilder;
import org.infinispan.manager.DefaultCacheManager;
import org.infinispan.notifications.Listener;
import org.infinispan.notifications.cachelistener.annotation.CacheEntryCreated;
import org.infinispan.notifications.cachelistener.event.CacheEntryCreatedEvent;
import org.jspecify.annotations.Nullable;

/** An embedded cache of Infinispan's, with no cluster. */
public final class InfinispanCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a write waits for the lock that another operation's write holds",
        stage ->
            Calls.overlapping(
                stage,
                () -> {
                  Cache<String, String> cache = cache(stage);
                  return turn -> {
                    Probe probe = turn.probe(2);
                    String key = UUID.randomUUID().toString();
                    Gate gate = new Gate(new CompletableFuture<>());
                    cache.addListener(gate);
                    turn.asOther(
                        other -> stage.keep(cache.putAsync(key, "first").thenRun(other.probe())));
                    stage.keep(
                        cache.computeAsync(key, (it, old) -> probe.pass("second")).thenRun(probe));
                    turn.asOther(other -> gate.opened().complete(null));
                    cache.removeListener(gate);
                  };
                }));
    scenarios.add(
        "an asynchronous listener",
        stage ->
            Calls.toListener(
                stage,
                witness -> {
                  Cache<String, String> cache = cache(stage);
                  cache.addListener(new Watcher(witness));
                  return message -> cache.put(message, "value");
                }));
  }

  private static Cache<String, String> cache(Stage stage) {
    DefaultCacheManager manager =
        stage.closing(
            new DefaultCacheManager(
                new GlobalConfigurationBuilder().nonClusteredDefault().build()));
    return manager.createCache("cache", new ConfigurationBuilder().build());
  }

  /** Keeps a write from finishing. */
  @Listener(observation = Listener.Observation.PRE)
  public record Gate(CompletableFuture<@Nullable Void> opened) {
    @CacheEntryCreated
    public CompletionStage<@Nullable Void> created(CacheEntryCreatedEvent<String, String> event) {
      return opened;
    }
  }

  /** Tells the witness of each new key. */
  @Listener(sync = false, observation = Listener.Observation.POST)
  public record Watcher(Witness witness) {
    @CacheEntryCreated
    public void created(CacheEntryCreatedEvent<String, String> event) {
      witness.see(event.getKey());
    }
  }
}
