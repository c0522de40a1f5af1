package dev.ambit.benchmarks.report;

import static dev.ambit.benchmarks.report.Subject.GRPC;
import static dev.ambit.benchmarks.report.Subject.MICROMETER;
import static dev.ambit.benchmarks.report.Subject.NOTHING;
import static dev.ambit.benchmarks.report.Subject.OTEL;
import static dev.ambit.benchmarks.report.Subject.SCOPE;
import static dev.ambit.benchmarks.report.Subject.TASK;
import static dev.ambit.benchmarks.report.Subject.THREAD_LOCAL;
import static dev.ambit.benchmarks.report.Subject.TTL;
import static dev.ambit.benchmarks.report.Subject.WRAPPER;

import dev.ambit.benchmarks.ContextBenchmark;
import dev.ambit.benchmarks.ScopedValueBenchmark;
import dev.ambit.testing.Jdk;
import java.util.List;

/** Reads, binding and new contexts, beside the peers' libraries. */
final class ContextSections {
  private ContextSections() {}

  private static Comparison time(Session session, String method, Jdk jdk, Subject... subjects) {
    return session.compare(ContextBenchmark.class, method, jdk, List.of(subjects));
  }

  static void reads(Session session, Sheet sheet) {
    sheet.table(
        "JDK",
        "Values",
        "`ScopeLocal`",
        "`TaskLocal`",
        "gRPC",
        "OpenTelemetry",
        "TTL",
        "`ThreadLocal`",
        "`ScopedValue`",
        "Advantage");
    for (Jdk jdk : session.jdks()) {
      Object floor =
          jdk.version() < 25
              ? ""
              : session.measure(ScopedValueBenchmark.class, "read", NOTHING, jdk);
      for (int values : session.sizes(jdk)) {
        Comparison times =
            time(
                session.withValues(values),
                "read",
                jdk,
                SCOPE,
                TASK,
                GRPC,
                OTEL,
                TTL,
                THREAD_LOCAL);
        double slower = Math.max(times.best(SCOPE), times.best(TASK));
        sheet.row(
            jdk.version(),
            values,
            times.of(SCOPE),
            times.of(TASK),
            times.of(GRPC),
            times.of(OTEL),
            times.of(TTL),
            times.of(THREAD_LOCAL),
            floor,
            Sheet.advantage(times.best(GRPC, OTEL, TTL), slower, 2));
      }
    }
  }

  static void binding(Session session, Sheet sheet) {
    sheet.table(
        "JDK",
        "Values",
        "Unbound",
        "Bare wrapper",
        "Ambit",
        "gRPC",
        "OpenTelemetry",
        "TTL",
        "Micrometer",
        "Over TTL, Micrometer",
        "Advantage");
    for (Jdk jdk : session.jdks()) {
      for (int values : session.sizes(jdk)) {
        Comparison times =
            time(
                session.withValues(values),
                "bindAndRun",
                jdk,
                NOTHING,
                WRAPPER,
                TASK,
                GRPC,
                OTEL,
                TTL,
                MICROMETER);
        sheet.row(
            jdk.version(),
            values,
            times.of(NOTHING),
            times.of(WRAPPER),
            times.of(TASK),
            times.of(GRPC),
            times.of(OTEL),
            times.of(TTL),
            times.of(MICROMETER),
            Sheet.advantage(times.best(TTL, MICROMETER), times.best(TASK), 20),
            Sheet.advantage(times.addedBy(GRPC, OTEL), times.addedBy(TASK), 2));
      }
    }
  }

  static void creation(Session session, Sheet sheet) {
    sheet.table(
        "JDK",
        "`ScopeLocal`s",
        "`TaskLocal`s",
        "gRPC",
        "OpenTelemetry",
        "TTL",
        "Empty scope, bytes",
        "Against the fastest");
    for (Jdk jdk : session.jdks()) {
      Comparison times = time(session, "newContext", jdk, SCOPE, TASK, GRPC, OTEL, TTL);
      long bytes =
          Math.round(session.measure(ContextBenchmark.class, "emptyScope", SCOPE, jdk).bytes());
      sheet.row(
          jdk.version(),
          times.of(SCOPE),
          times.of(TASK),
          times.of(GRPC),
          times.of(OTEL),
          times.of(TTL),
          Sheet.verdict(Long.toString(bytes), bytes <= 48),
          Sheet.advantage(times.best(GRPC, OTEL, TTL), times.best(SCOPE), 1));
    }
  }
}
