package dev.ambit.benchmarks.report;

import dev.ambit.benchmarks.ContextBenchmark;
import dev.ambit.benchmarks.ScopedValueBenchmark;
import dev.ambit.testing.Jdk;

/** Reads, binding and new contexts, beside the peers' libraries. */
final class ContextSections {
  private ContextSections() {}

  private static Figure time(Session session, String method, Subject subject, int values, Jdk jdk) {
    return session.measure(ContextBenchmark.class, method, subject.values(values), jdk);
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
              : session.measure(ScopedValueBenchmark.class, "read", Subject.NOTHING, jdk);
      for (int values : session.sizes(jdk)) {
        Figure scope = time(session, "read", Subject.SCOPE, values, jdk);
        Figure task = time(session, "read", Subject.TASK, values, jdk);
        Figure grpc = time(session, "read", Subject.library("gRPC"), values, jdk);
        Figure otel = time(session, "read", Subject.library("OpenTelemetry"), values, jdk);
        Figure ttl = time(session, "read", Subject.library("TTL"), values, jdk);
        Figure plain = time(session, "read", Subject.library("ThreadLocal"), values, jdk);
        sheet.row(
            jdk.version(),
            values,
            scope,
            task,
            grpc,
            otel,
            ttl,
            plain,
            floor,
            Sheet.advantage(
                Figure.best(grpc, otel, ttl), Math.max(scope.median(), task.median()), 2));
      }
    }
  }

  static void binding(Session session, Sheet sheet) {
    sheet.table(
        "JDK",
        "Values",
        "Unbound",
        "Ambit",
        "gRPC",
        "OpenTelemetry",
        "TTL",
        "Micrometer",
        "Over TTL, Micrometer",
        "Advantage");
    for (Jdk jdk : session.jdks()) {
      Figure none = time(session, "bindAndRun", Subject.NOTHING, 1, jdk);
      for (int values : session.sizes(jdk)) {
        Figure ambit = time(session, "bindAndRun", Subject.TASK, values, jdk);
        Figure grpc = time(session, "bindAndRun", Subject.library("gRPC"), values, jdk);
        Figure otel = time(session, "bindAndRun", Subject.library("OpenTelemetry"), values, jdk);
        Figure ttl = time(session, "bindAndRun", Subject.library("TTL"), values, jdk);
        Figure micrometer = time(session, "bindAndRun", Subject.library("Micrometer"), values, jdk);
        sheet.row(
            jdk.version(),
            values,
            none,
            ambit,
            grpc,
            otel,
            ttl,
            micrometer,
            Sheet.advantage(Figure.best(ttl, micrometer), ambit.median(), 20),
            Sheet.advantage(
                Figure.best(grpc, otel) - none.median(), ambit.median() - none.median(), 2));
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
      Figure scope = time(session, "newContext", Subject.SCOPE, 4, jdk);
      Figure task = time(session, "newContext", Subject.TASK, 4, jdk);
      Figure grpc = time(session, "newContext", Subject.library("gRPC"), 4, jdk);
      Figure otel = time(session, "newContext", Subject.library("OpenTelemetry"), 4, jdk);
      Figure ttl = time(session, "newContext", Subject.library("TTL"), 4, jdk);
      long bytes = Math.round(time(session, "emptyScope", Subject.SCOPE, 4, jdk).bytes());
      sheet.row(
          jdk.version(),
          scope,
          task,
          grpc,
          otel,
          ttl,
          Sheet.verdict(Long.toString(bytes), bytes <= 48),
          Sheet.advantage(Figure.best(grpc, otel, ttl), scope.median(), 1));
    }
  }
}
