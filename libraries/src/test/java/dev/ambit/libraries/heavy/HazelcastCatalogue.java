package dev.ambit.libraries.heavy;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryAddedListener;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.testing.Daemons;
import java.io.IOException;
import java.util.UUID;

/** An embedded member of Hazelcast, which looks for no others and reports to nobody. */
public final class HazelcastCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "the stages of a member's futures",
        stage -> Calls.overlapping(stage, () -> stagesOf(member(stage))));
    scenarios.add(
        "the stages of a client's futures",
        stage -> {
          HazelcastInstance member = member(stage);
          return Calls.overlapping(stage, () -> stagesOf(client(stage, member)));
        });
    scenarios.add(
        "a stage of a future that another operation's work completes",
        stage ->
            Calls.overlapping(
                stage,
                () -> {
                  HazelcastInstance member = member(stage);
                  return turn -> {
                    var ring = member.<String>getRingbuffer(UUID.randomUUID().toString());
                    var read = ring.readManyAsync(0, 1, 1, null);
                    stage.keep(read.thenRun(turn.probe()));
                    stage.keep(read.thenRunAsync(turn.probe(), Runnable::run));
                    turn.asOther(other -> ring.add("item"));
                  };
                }));
    scenarios.add(
        "an entry listener",
        stage ->
            Calls.toListener(
                stage,
                witness -> {
                  IMap<String, String> map = member(stage).getMap("map");
                  EntryAddedListener<String, String> listener = it -> witness.see(it.getKey());
                  map.addEntryListener(listener, false);
                  return message -> map.set(message, "value");
                }));
  }

  private static Script stagesOf(HazelcastInstance instance) {
    IMap<String, String> map = instance.getMap("map");
    return turn -> {
      Probe probe = turn.probe(3);
      map.putAsync("key", "value")
          .thenCompose(old -> map.getAsync(probe.pass("key")))
          .thenApply(probe::pass)
          .whenComplete((value, failure) -> probe.run());
    };
  }

  private static HazelcastInstance client(Stage stage, HazelcastInstance member) {
    ClientConfig config = new ClientConfig().setProperty("hazelcast.logging.type", "none");
    int port = member.getCluster().getLocalMember().getAddress().getPort();
    config.getNetworkConfig().addAddress(Loopback.HOST + ":" + port);
    config.getNetworkConfig().getAutoDetectionConfig().setEnabled(false);
    HazelcastInstance client = HazelcastClient.newHazelcastClient(config);
    stage.atEnd(client::shutdown);
    return client;
  }

  private static HazelcastInstance member(Stage stage) throws IOException {
    Config config =
        new Config()
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.socket.bind.any", "false")
            .setProperty("hazelcast.local.localAddress", Loopback.HOST)
            .setProperty("hazelcast.logging.type", "none");
    var network = config.getNetworkConfig().setPort(Daemons.freePort());
    network.getInterfaces().setEnabled(true).addInterface(Loopback.HOST);
    network.getJoin().getMulticastConfig().setEnabled(false);
    network.getJoin().getAutoDetectionConfig().setEnabled(false);
    HazelcastInstance member = Hazelcast.newHazelcastInstance(config);
    stage.atEnd(member.getLifecycleService()::terminate);
    return member;
  }
}
