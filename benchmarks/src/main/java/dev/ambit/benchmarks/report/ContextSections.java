package dev.ambit.benchmarks.report;

import dev.ambit.benchmarks.ContextBenchmark;
import dev.ambit.benchmarks.ScopedValueBenchmark;
import dev.ambit.testing.Jdk;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Reads, binding and new contexts, beside the peers' libraries. */
final class ContextSections {
  private static final List<Subject> BOTH = List.of(Subject.SCOPE, Subject.TASK);

  private ContextSections() {}

  /** Returns the figures of Ambit's subjects, and then of the peers' libraries. */
  private static Iterator<Figure> time(
      Session session, String method, int values, Jdk jdk, List<Subject> own, String... peers) {
    List<Subject> subjects =
        Stream.concat(own.stream(), Stream.of(peers).map(Subject::library))
            .map(subject -> subject.values(values))
            .toList();
    return session.compare(ContextBenchmark.class, method, jdk, subjects).iterator();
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
        Iterator<Figure> figures =
            time(session, "read", values, jdk, BOTH, "gRPC", "OpenTelemetry", "TTL", "ThreadLocal");
        Figure scope = figures.next();
        Figure task = figures.next();
        Figure grpc = figures.next();
        Figure otel = figures.next();
        Figure ttl = figures.next();
        Figure plain = figures.next();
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
      Figure none = session.measure(ContextBenchmark.class, "bindAndRun", Subject.NOTHING, jdk);
      for (int values : session.sizes(jdk)) {
        Iterator<Figure> figures =
            time(
                session,
                "bindAndRun",
                values,
                jdk,
                List.of(Subject.TASK),
                "gRPC",
                "OpenTelemetry",
                "TTL",
                "Micrometer");
        Figure ambit = figures.next();
        Figure grpc = figures.next();
        Figure otel = figures.next();
        Figure ttl = figures.next();
        Figure micrometer = figures.next();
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
      Iterator<Figure> figures =
          time(session, "newContext", 4, jdk, BOTH, "gRPC", "OpenTelemetry", "TTL");
      Figure scope = figures.next();
      Figure task = figures.next();
      Figure grpc = figures.next();
      Figure otel = figures.next();
      Figure ttl = figures.next();
      long bytes =
          Math.round(
              session.measure(ContextBenchmark.class, "emptyScope", Subject.SCOPE, jdk).bytes());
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
