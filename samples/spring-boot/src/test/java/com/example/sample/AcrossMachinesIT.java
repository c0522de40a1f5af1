package com.example.sample;

import static com.example.sample.Sample.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.sample.Sample.Build;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Two instances of the packaged sample and a real Kafka broker, all on loopback. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AcrossMachinesIT {
  private static final int ORDERS = 20;

  private static Broker broker;
  private static Producer<String, String> producer;
  private static Sample shop;
  private static Sample warehouse;

  @BeforeAll
  static void start(@TempDir Path directory) throws Exception {
    broker = new Broker(directory, "shipments", "returns", "stock");
    producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker.address),
            new StringSerializer(),
            new StringSerializer());
    warehouse = start(new Build("3.5.16", "jetty", 17, false), "");
    shop = start(new Build("4.2.0", "tomcat", 25, false), warehouse.address());
  }

  private static Sample start(Build build, String peer) throws IOException {
    return Sample.start(
        build,
        build.jvm().withAgent(),
        "--spring.profiles.active=kafka",
        "--spring.kafka.bootstrap-servers=" + broker.address,
        "--sample.group=" + build.server(),
        "--sample.peer=" + peer);
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable started : new AutoCloseable[] {shop, warehouse, producer, broker}) {
      if (started != null) {
        started.close();
      }
    }
  }

  private static List<Map<String, String>> via(String way, List<Map<String, String>> readings) {
    return readings.stream().filter(reading -> reading.get("via").equals(way)).toList();
  }

  @Test
  @Order(1)
  void oneIdCrossesHttpAndKafkaAndNothingElseDoes() {
    for (int user = 0; user < ORDERS; user++) {
      String id = "order-" + user + "-0";
      Sample.post(Crowd.describe(shop.requestAs("user" + user, "/orders?id=" + id), id));
    }

    for (Sample side : List.of(shop, warehouse)) {
      List<Map<String, String>> readings = side.readings("order", 3 * ORDERS);
      for (Map<String, String> reading : readings) {
        String id = reading.get("id");
        Map<String, String> sent = Crowd.expected(id);
        List<String> userAndTag =
            switch (reading.get("via")) {
              case "http out" -> List.of(sent.get("user"), id);
              case "kafka out" -> List.of("relay", "-");
              case "kafka in" -> List.of("-", "-");
              default -> List.of("-", id);
            };
        assertThat(reading)
            .containsEntry("trace", sent.get("trace"))
            .containsEntry("user", userAndTag.get(0))
            .containsEntry("mdc", userAndTag.get(1));
      }
      Checks.assertOneBasketEach(
          Stream.concat(via("kafka in", readings).stream(), via("after kafka", readings).stream())
              .toList(),
          ORDERS);
      assertThat(side.log())
          .containsPattern(Crowd.expected("order-3-0").get("trace") + ".*Heard of a shipment");
    }
  }

  @Test
  @Order(2)
  void aMalformedIdFromOutsideIsReplacedAndReachesNoLog() throws Exception {
    String valid = "00-" + "b".repeat(32) + "-00f067aa0ba902b7-01";
    List<String> overHttp =
        List.of("00-FORGED" + "b".repeat(4_000) + "-00f067aa0ba902b7-01", valid + "%0AFORGED");
    for (int i = 0; i < overHttp.size(); i++) {
      Sample.post(
          shop.requestAs("user0", "/orders?id=bad-" + i)
              .header("traceparent", overHttp.get(i))
              .header("baggage", "traceId=%0AFORGED,visit=%0AFORGED"));
    }
    // Unlike an HTTP header, a record's can hold a line break as it is.
    ProducerRecord<String, String> record = new ProducerRecord<>("shipments", "bad-record");
    String broken = "00-\nFORGED" + "b".repeat(25) + "-00f067aa0ba902b7-01";
    record.headers().add("traceparent", new StringSerializer().serialize("", broken));
    producer.send(record).get();

    for (Sample side : List.of(shop, warehouse)) {
      assertThat(side.readings("bad", 8))
          .allSatisfy(
              reading ->
                  assertThat(reading.get("trace"))
                      .matches("[0-9a-f]{32}")
                      .doesNotContain("b".repeat(20)));
      assertThat(side.log()).doesNotContain("FORGED");
    }
  }

  @Test
  @Order(3)
  void theErrorHandlerOfAFailedRecordLogsInItsOperation() throws Exception {
    producer.send(new ProducerRecord<>("returns", "return-1")).get();

    for (Sample side : List.of(shop, warehouse)) {
      eventually(() -> assertThat(side.log()).containsPattern("ERROR \\[return-1].*Backoff"));
    }
  }

  @Test
  @Order(4)
  void eachBatchIsAnOperation() throws Exception {
    for (int batch = 1; batch <= 2; batch++) {
      producer.send(new ProducerRecord<>("stock", "stock-" + batch)).get();
      for (Sample side : List.of(shop, warehouse)) {
        Checks.assertOneBasketEach(side.readings("stock", batch), batch);
      }
    }
  }

  @TestFactory
  @Order(5)
  List<DynamicTest> boot4OnTomcat() {
    return Checks.of(shop);
  }

  @TestFactory
  @Order(6)
  List<DynamicTest> boot3OnJetty() {
    return Checks.of(warehouse);
  }
}
