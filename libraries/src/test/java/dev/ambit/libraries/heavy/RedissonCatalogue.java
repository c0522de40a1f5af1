package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.testing.Daemons;
import java.util.concurrent.ThreadLocalRandom;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RTopic;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/** Redisson on a real Redis, with one connection for which commands queue. */
public final class RedissonCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "the stages of commands, and of a lock that operations take in turn",
        stage -> {
          int port = Servers.port("redis", Daemons::redis);
          return Calls.overlapping(
              stage,
              () -> {
                RedissonClient client = connect(stage, port);
                RLock lock = client.getLock("lock");
                return turn -> {
                  Probe probe = turn.probe(3);
                  long holder = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
                  client.getAtomicLong("count").incrementAndGetAsync().thenRun(probe);
                  lock.lockAsync(holder)
                      .thenCompose(locked -> lock.unlockAsync(probe.pass(holder)))
                      .thenRun(probe);
                };
              });
        });
    scenarios.add(
        "a topic's listener",
        stage -> {
          int port = Servers.port("redis", Daemons::redis);
          return Calls.toListener(
              stage,
              witness -> {
                RTopic topic = connect(stage, port).getTopic("news");
                topic.addListener(String.class, (channel, message) -> witness.see(message));
                return topic::publish;
              });
        });
  }

  private static RedissonClient connect(Stage stage, int port) {
    Config config = new Config().setCodec(StringCodec.INSTANCE).setNettyThreads(2);
    // A waiter may miss cancelling a timer of this length, so it must be less than the patience.
    config.setLockWatchdogTimeout(20_000);
    config
        .useSingleServer()
        .setAddress("redis://" + Loopback.HOST + ":" + port)
        .setConnectionMinimumIdleSize(1)
        .setConnectionPoolSize(1);
    RedissonClient client = Redisson.create(config);
    stage.atEnd(client::shutdown);
    return client;
  }
}
