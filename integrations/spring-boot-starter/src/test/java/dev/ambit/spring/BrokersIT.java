package dev.ambit.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.depot.JmsDepot;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Runs Spring's listener containers on real brokers, without Ambit and with it. */
class BrokersIT {
  /** Two values in each of 680 readings: three for each of 220 deliveries, and 20 failures. */
  private static final String FANNED_OUT = "1360 right, 0 lost, 0 wrong, 220 destroyed";

  @Test
  void eachJmsDeliveryIsAnOperation() {
    assertThat(compare(JmsDepot.class, "default"))
        .containsExactly(
            promise("default", FANNED_OUT, "jms default"),
            promise("simple", FANNED_OUT, "jms simple"));
  }

  private static String promise(String queue, String counts, String name) {
    return "PROMISED " + queue + ": " + counts + ", 0 early, open [], named [" + name + "]";
  }

  /** Checks the control and what must not differ, and returns what Ambit made of the rest. */
  private static List<String> compare(Class<?> depot, String firstQueue) {
    Jvm jvm = Jvm.on(Jdk.current());
    CompletableFuture<Jvm.Result> running =
        CompletableFuture.supplyAsync(
            () -> jvm.classPath(DifferentialIT.withoutAmbit()).run(depot));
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
