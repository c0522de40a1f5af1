package dev.ambit.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.depot.JmsDepot;
import com.example.depot.RabbitDepot;
import dev.ambit.testing.Daemons;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Runs Spring's listener containers on real brokers, without Ambit and with it. */
class BrokersIT {
  /** Two values in each of 680 readings: three for each of 220 deliveries, and 20 failures. */
  private static final String FANNED_OUT = "1360 right, 0 lost, 0 wrong, 220 destroyed";

  @Test
  void eachJmsDeliveryIsAnOperation() {
    assertThat(compare(Jvm.on(Jdk.current()), Jvm.on(Jdk.current()), JmsDepot.class, "default"))
        .containsExactly(
            promise("default", FANNED_OUT, "jms default"),
            promise("simple", FANNED_OUT, "jms simple"));
  }

  @Test
  @EnabledIfSystemProperty(named = "rabbitmq", matches = ".*", disabledReason = "on demand")
  void eachRabbitDeliveryIsAnOperation() throws IOException {
    String returned = "480 right, 0 lost, 0 wrong, 220 destroyed";
    List<String> promised;
    try (Daemons brokers = new Daemons()) {
      promised = compare(withBroker(brokers), withBroker(brokers), RabbitDepot.class, "simple");
    }
    assertThat(promised)
        .containsExactly(
            promise("simple", FANNED_OUT, "rabbitmq simple"),
            promise("direct", FANNED_OUT, "rabbitmq direct"),
            promise("future", returned, "rabbitmq future"),
            promise("mono", returned, "rabbitmq mono"),
            promise("batch", "400 right, 0 lost, 0 wrong, 200 destroyed", "rabbitmq batch of 2"));
  }

  private static Jvm withBroker(Daemons brokers) throws IOException {
    return Jvm.on(Jdk.current()).options("-Dbroker.port=" + brokers.rabbitMq());
  }

  private static String promise(String queue, String counts, String name) {
    return "PROMISED " + queue + ": " + counts + ", 0 early, open [], named [" + name + "]";
  }

  /** Checks the control and what must not differ, and returns what Ambit made of the rest. */
  private static List<String> compare(Jvm control, Jvm jvm, Class<?> depot, String firstQueue) {
    CompletableFuture<Jvm.Result> running =
        CompletableFuture.supplyAsync(
            () -> control.classPath(DifferentialIT.withoutAmbit()).run(depot));
    Jvm.Result with = jvm.withAgent().run(depot);
    Jvm.Result without = running.join().requireSuccess();

    assertThat(with.requireSuccess().err()).doesNotContainIgnoringCase("ambit");
    assertThat(lines(without, "PROMISED")).isNotEmpty().noneMatch(line -> line.contains(" 0 lost"));
    assertThat(lines(with, "SAME"))
        .isEqualTo(lines(without, "SAME"))
        .contains("SAME " + firstQueue + " 10/2 redelivered=true observed=true")
        .filteredOn(line -> line.contains("left on the queue"))
        .isNotEmpty()
        .allMatch(line -> line.endsWith(": null"));
    return lines(with, "PROMISED");
  }

  private static List<String> lines(Jvm.Result result, String kind) {
    return result.out().lines().filter(line -> line.startsWith(kind)).toList();
  }
}
