package dev.ambit.benchmarks.harness;

import com.alibaba.ttl.TransmittableThreadLocal;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How one side of a comparison starts its JVMs: an agent, a way to carry values, and jars. */
record Subject(List<String> options, Set<Jars> jars) {
  private static final String AMBIT_AGENT = "-javaagent:" + Jvm.agentJar();

  static final Subject PLAIN = new Subject(List.of(), Set.of());
  static final Subject ROOT = PLAIN.with(AMBIT_AGENT).with(Jars.AMBIT);
  static final Subject SCOPE = ROOT.carrying("ScopeLocal");
  static final Subject TASK = ROOT.carrying("TaskLocal");
  static final Subject OPERATION = ROOT.carrying("Operation");

  // Libraries, which need no agent.
  static final Subject THREAD_LOCAL = PLAIN.carrying("ThreadLocal");
  static final Subject GRPC = PLAIN.carrying("gRPC").with(Jars.GRPC);
  static final Subject OTEL = PLAIN.carrying("OpenTelemetry").with(Jars.OPENTELEMETRY);
  static final Subject TTL = PLAIN.carrying("TTL").with(Jars.TTL);
  static final Subject MICROMETER =
      PLAIN.carrying("Micrometer").with(Jars.MICROMETER, Jars.REACTOR);

  static final Subject TTL_AGENT =
      TTL.with("-javaagent:" + Jvm.locationOf(TransmittableThreadLocal.class));

  /** Only its context propagation: it makes no spans and exports nothing. */
  static final Subject OTEL_AGENT =
      OTEL.with(
          "-javaagent:" + Main.TARGET.resolve("opentelemetry-javaagent.jar"),
          "-Dotel.traces.exporter=none",
          "-Dotel.metrics.exporter=none",
          "-Dotel.logs.exporter=none",
          "-Dotel.javaagent.logging=none",
          "-Dotel.instrumentation.common.default-enabled=false",
          "-Dotel.instrumentation.executors.enabled=true",
          "-Dotel.instrumentation.opentelemetry-api.enabled=true");

  private Subject carrying(String carrier) {
    return with("-Dcarrier=" + carrier);
  }

  Subject with(String... more) {
    return with(new Subject(List.of(more), Set.of()));
  }

  Subject with(Jars... more) {
    return with(new Subject(List.of(), Set.of(more)));
  }

  Subject with(Subject more) {
    return new Subject(
        Stream.concat(options.stream(), more.options.stream()).toList(),
        Stream.concat(jars.stream(), more.jars.stream()).collect(Collectors.toSet()));
  }

  /** Returns this subject with a fixed heap, whose pages' first use is not timed. */
  Subject withSteadyHeap() {
    return with("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");
  }

  boolean isAmbit() {
    return options.contains(AMBIT_AGENT);
  }

  ProcessBuilder command(Class<?> main) {
    List<String> words = new ArrayList<>(List.of(Jdk.current().tool("java").toString()));
    words.addAll(options);
    words.addAll(List.of("-XX:+UseG1GC", "--enable-native-access=ALL-UNNAMED"));
    words.addAll(List.of("-cp", Jars.classPath(jars), main.getName()));
    return new ProcessBuilder(words).redirectErrorStream(true);
  }
}
