package dev.ambit.benchmarks.report;

import com.alibaba.ttl.TransmittableThreadLocal;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import dev.ambit.testing.PreloadingAgent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What one JVM measures: a carrier, and the agent that goes with it. */
record Subject(List<String> options) {
  private static final String AMBIT = "-javaagent:" + Jvm.agentJar();

  static final Subject NOTHING = new Subject(List.of());
  static final Subject ROOT = NOTHING.with(AMBIT);
  static final Subject SCOPE = ROOT.carrying("ScopeLocal");
  static final Subject TASK = ROOT.carrying("TaskLocal");
  static final Subject OPERATION = ROOT.carrying("Operation");

  // Libraries, which need no agent.
  static final Subject GRPC = NOTHING.carrying("gRPC");
  static final Subject OTEL = NOTHING.carrying("OpenTelemetry");
  static final Subject TTL = NOTHING.carrying("TTL");
  static final Subject MICROMETER = NOTHING.carrying("Micrometer");
  static final Subject THREAD_LOCAL = NOTHING.carrying("ThreadLocal");
  static final Subject WRAPPER = NOTHING.carrying("Wrapper");

  static final Subject TTL_AGENT =
      NOTHING.with("-javaagent:" + Jvm.locationOf(TransmittableThreadLocal.class)).carrying("TTL");

  /** Only its context propagation: it makes no spans and exports nothing. */
  static final Subject OTEL_AGENT =
      NOTHING
          .with(
              "-javaagent:"
                  + Jvm.projectRoot().resolve("benchmarks/target/opentelemetry-javaagent.jar"),
              "-Dotel.traces.exporter=none",
              "-Dotel.metrics.exporter=none",
              "-Dotel.logs.exporter=none",
              "-Dotel.javaagent.logging=none",
              "-Dotel.instrumentation.common.default-enabled=false",
              "-Dotel.instrumentation.executors.enabled=true",
              "-Dotel.instrumentation.opentelemetry-api.enabled=true")
          .carrying("OpenTelemetry");

  /** Ambit after an agent that has loaded the classes to which it would add fields. */
  static Subject withoutFields() {
    List<String> options = new ArrayList<>(List.of(PreloadingAgent.option()));
    options.addAll(SCOPE.options);
    return new Subject(options);
  }

  Subject carrying(String carrier) {
    return with("-Dcarrier=" + carrier);
  }

  Subject with(String... more) {
    return new Subject(Stream.concat(options.stream(), Stream.of(more)).toList());
  }

  /** Returns a plain command for a program under this subject. */
  ProcessBuilder command(Jdk jdk, String... program) {
    List<String> words = new ArrayList<>(List.of(jdk.tool("java").toString()));
    words.addAll(options);
    words.addAll(List.of(program));
    return new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.DISCARD);
  }

  /** Returns a command for one of this module's main classes. */
  ProcessBuilder command(Jdk jdk, Class<?> main) {
    return command(jdk, "-cp", System.getProperty("java.class.path"), main.getName());
  }
}
