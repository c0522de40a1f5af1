package dev.ambit.conformance.servers;

import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** The Kafka producer. */
public final class KafkaCatalogue implements OlderServers {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a send's callback",
        stage -> {
          Supplier<Producer<String, String>> producer = producer(stage, 0);
          return turn -> send(stage, producer.get(), turn);
        });
    scenarios.add(
        "the callbacks of one batch, which another operation flushes",
        stage -> {
          Supplier<Producer<String, String>> producer = producer(stage, 600_000);
          stage.afterAllTurns(() -> stage.asOther(other -> producer.get().flush()));
          return turn -> send(stage, producer.get(), turn);
        });
  }

  private static void send(Stage stage, Producer<String, String> producer, Turn turn) {
    Runnable probe = turn.wrap(turn.probe());
    var unused =
        stage.keep(
            producer.send(
                new ProducerRecord<>(MockBroker.TOPIC, turn.name()),
                (metadata, failure) -> {
                  stage.check(failure == null, "The send failed: " + failure);
                  probe.run();
                }));
  }

  private static Supplier<Producer<String, String>> producer(Stage stage, int lingerMillis)
      throws IOException {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            stage.closing(new MockBroker()).address(),
            "enable.idempotence",
            false,
            "enable.metrics.push",
            false,
            "linger.ms",
            lingerMillis,
            "delivery.timeout.ms",
            1_000_000);
    return stage.lazy(
        () ->
            stage.closing(
                new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())));
  }
}
