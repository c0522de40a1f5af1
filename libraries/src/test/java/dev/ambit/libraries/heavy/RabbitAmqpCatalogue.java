package dev.ambit.libraries.heavy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.amqp.Connection;
import com.rabbitmq.client.amqp.Publisher;
import com.rabbitmq.client.amqp.impl.AmqpEnvironmentBuilder;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.testing.Daemons;

/** RabbitMQ's other client, for AMQP 1.0, on a real broker. */
public final class RabbitAmqpCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a publisher's callback and a consumer",
        stage -> {
          int port = Servers.port("rabbit", Daemons::rabbitMq);
          return Calls.overlapping(stage, () -> connect(stage, port));
        });
  }

  private static Script connect(Stage stage, int port) {
    Connection connection =
        stage
            .closing(new AmqpEnvironmentBuilder().build())
            .connectionBuilder()
            .host(Loopback.HOST)
            .port(port)
            .build();
    String queue = connection.management().queue().exclusive(true).declare().name();
    Probes heard = new Probes();
    connection
        .consumerBuilder()
        .queue(queue)
        .messageHandler(
            (delivery, message) -> {
              heard.run(new String(message.body(), UTF_8));
              delivery.accept();
            })
        .build();
    Publisher publisher = connection.publisherBuilder().queue(queue).build();
    return turn -> {
      Probe settled = turn.probe();
      byte[] body = heard.name(turn.rootProbe()).getBytes(UTF_8);
      publisher.publish(publisher.message(body), outcome -> settled.run());
    };
  }
}
