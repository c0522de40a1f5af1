package com.example.sample;

import java.util.List;
import java.util.concurrent.ExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Passes an order to another instance over HTTP, which passes it to both through Kafka. */
@RestController
@Profile("kafka")
@SuppressWarnings("FutureReturnValueIgnored") // The producer logs its own failures.
class Relay {
  private static final Logger log = LoggerFactory.getLogger(Relay.class);

  private final RestClient peer;
  private final KafkaTemplate<String, String> kafka;
  private final ExecutorService pool;
  private final Witness witness;

  Relay(
      RestClient.Builder clients,
      @Value("${sample.peer:}") String peer,
      KafkaTemplate<String, String> kafka,
      @Qualifier("pool") ExecutorService pool,
      Witness witness) {
    this.peer =
        clients
            .baseUrl(peer)
            .defaultHeaders(headers -> headers.setBasicAuth("relay", "secret"))
            .build();
    this.kafka = kafka;
    this.pool = pool;
    this.witness = witness;
  }

  @PostMapping("/orders")
  void order(@RequestParam String id) {
    pool.execute(
        () -> {
          log.info("Passing an order on");
          witness.record(id, "http out");
          peer.post().uri("/shipments?id={id}", id).retrieve().toBodilessEntity();
        });
  }

  @PostMapping("/shipments")
  void ship(@RequestParam String id) {
    pool.execute(
        () -> {
          log.info("Announcing a shipment");
          witness.record(id, "kafka out");
          kafka.send("shipments", id);
        });
  }

  /** Leaves its tag behind, for the next record to find if it shares this one's scope. */
  @KafkaListener(topics = "shipments", groupId = "${sample.group}-shipments")
  void shipped(String id) {
    log.info("Heard of a shipment");
    witness.record(id, "kafka in");
    MDC.put("visit", id);
    pool.execute(() -> witness.record(id, "after kafka"));
  }

  @KafkaListener(topics = "returns", groupId = "${sample.group}-returns")
  void returned(String id) {
    MDC.put("visit", id);
    throw new IllegalStateException("Returns always fail");
  }

  @KafkaListener(topics = "stock", groupId = "${sample.group}-stock", batch = "true")
  void counted(List<String> ids) {
    ids.forEach(id -> witness.record(id, "batch"));
  }
}
