package dev.ambit.libraries.heavy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.testing.Daemons;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * RabbitMQ's client on a real broker. A channel's consumers and listeners hear of every operation's
 * messages, so they belong to the root, though an operation adds them.
 */
public final class RabbitCatalogue implements Catalogue {
  private interface Use {
    Script of(Channel channel, Probes probes) throws IOException;
  }

  @Override
  public void addTo(Scenarios scenarios) {
    add(
        scenarios,
        "a consumer",
        (channel, probes) -> {
          String queue = channel.queueDeclare().getQueue();
          channel.basicConsume(
              queue, true, (tag, it) -> probes.run(new String(it.getBody(), UTF_8)), tag -> {});
          return turn -> publish(channel, queue, probes.name(turn.rootProbe()));
        });
    add(
        scenarios,
        "confirm and return listeners",
        (channel, probes) -> {
          Map<Long, String> unconfirmed = new ConcurrentHashMap<>();
          channel.confirmSelect();
          channel.addReturnListener(it -> probes.run(new String(it.getBody(), UTF_8)));
          channel.addConfirmListener(
              (last, several) ->
                  unconfirmed.keySet().stream()
                      .filter(number -> several ? number <= last : number == last)
                      .forEach(number -> probes.run(unconfirmed.remove(number))),
              (last, several) -> {});
          return turn -> {
            String name = probes.name(turn.rootProbe(2));
            unconfirmed.put(channel.getNextPublishSeqNo(), name);
            publish(channel, "nowhere", name);
          };
        });
    add(
        scenarios,
        "the stage of an asynchronous command",
        (channel, probes) ->
            turn -> {
              var unused =
                  channel
                      .asyncCompletableRpc(new AMQP.Basic.Qos.Builder().build())
                      .thenRun(turn.probe());
            });
  }

  private static void publish(Channel channel, String queue, String body) throws IOException {
    channel.basicPublish("", queue, true, null, body.getBytes(UTF_8));
  }

  private static void add(Scenarios scenarios, String name, Use use) {
    scenarios.add(name + ", on a socket", stage -> play(stage, factory -> {}, use));
    scenarios.add(name + ", on Netty", stage -> play(stage, ConnectionFactory::netty, use));
  }

  private static Script play(Stage stage, Consumer<ConnectionFactory> transport, Use use)
      throws IOException {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost(Loopback.HOST);
    factory.setPort(Servers.port("rabbit", Daemons::rabbitMq));
    transport.accept(factory);
    return Calls.overlapping(
        stage, () -> use.of(stage.closing(factory.newConnection()).createChannel(), new Probes()));
  }
}
