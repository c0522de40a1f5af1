package dev.ambit.opentelemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.javaagent.OpenTelemetryAgent;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ContextStorageIT {
  private static final Path OPENTELEMETRY_AGENT = Jvm.locationOf(OpenTelemetryAgent.class);

  private static Jvm jvm(Jdk jdk) {
    return Jvm.on(jdk)
        .classPath(
            Jvm.currentClassPath().stream()
                .filter(jar -> !jar.equals(OPENTELEMETRY_AGENT))
                .toList());
  }

  private static String probe(Jvm jvm) {
    return jvm.withAgent().run(Probe.class).requireSuccess().out().strip();
  }

  @TestFactory
  Stream<DynamicNode> theSdkAloneGivesTheRightParents() {
    return Jdk.installed().stream()
        .map(jdk -> ForkedTests.runQuietly(jvm(jdk).withAgent(), ParentSpanCases.class));
  }

  @Test
  void theContextFollowsInAScopeAndIsLostWithTheDefaultStorage() {
    Jvm jvm = jvm(Jdk.current());

    assertThat(probe(jvm)).isEqualTo("in a scope: ada, in the root: null, visiting: null");
    assertThat(probe(jvm.options("-Dio.opentelemetry.context.contextStorageProvider=default")))
        .isEqualTo("in a scope: null, in the root: null, visiting: ada");
  }

  /** That agent follows tasks in the root too, and knows nothing of entering a scope by hand. */
  @Test
  void theOpenTelemetryAgentOwnsTheContextWhenItIsThere() {
    Jvm jvm =
        jvm(Jdk.current())
            .options(
                "-javaagent:" + OPENTELEMETRY_AGENT,
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none");

    assertThat(probe(jvm)).isEqualTo("in a scope: ada, in the root: ada, visiting: ada");
  }

  /** Prints which context a pool's task sees, and code that enters an unrelated scope. */
  static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) throws Exception {
      ExecutorService pool = Executors.newSingleThreadExecutor();
      Scope unrelated = new Scope();
      Callable<String> onThePool = () -> pool.submit(() -> user()).get();
      System.out.printf(
          "in a scope: %s, in the root: %s, visiting: %s%n",
          new Scope().call(() -> asAda(onThePool)),
          asAda(onThePool),
          asAda(() -> unrelated.call(Probe::user)));
      pool.shutdown();
    }

    private static String user() {
      return Baggage.current().getEntryValue("user");
    }

    private static String asAda(Callable<String> body) throws Exception {
      try (var unused = Baggage.builder().put("user", "ada").build().makeCurrent()) {
        return body.call();
      }
    }
  }
}
