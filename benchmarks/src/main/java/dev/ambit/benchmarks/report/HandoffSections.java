package dev.ambit.benchmarks.report;

import static dev.ambit.benchmarks.report.Subject.NOTHING;
import static dev.ambit.benchmarks.report.Subject.OPERATION;
import static dev.ambit.benchmarks.report.Subject.OTEL_AGENT;
import static dev.ambit.benchmarks.report.Subject.ROOT;
import static dev.ambit.benchmarks.report.Subject.SCOPE;
import static dev.ambit.benchmarks.report.Subject.TASK;
import static dev.ambit.benchmarks.report.Subject.TTL_AGENT;

import dev.ambit.benchmarks.HandoffBenchmark;
import dev.ambit.benchmarks.ScaleBenchmark;
import dev.ambit.testing.Jdk;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Hand-offs by unmodified code, beside the peers' agents. */
final class HandoffSections {
  private static final String VIRTUAL = "startVirtualThread";
  private static final List<String> MAIN =
      List.of("execute", "submit", "runAsync", "dependentStage", "fork", VIRTUAL);
  private static final List<String> EXTRA =
      List.of("executeFromSeveral", "executeOnArrayQueue", "executeOnDeque", "executeOnOtherQueue");
  private static final List<Subject> SUBJECTS =
      List.of(NOTHING, ROOT, SCOPE, OPERATION, OTEL_AGENT, TTL_AGENT);

  private HandoffSections() {}

  private static Comparison time(Session session, String method, Jdk jdk, List<Subject> subjects) {
    return session.compare(HandoffBenchmark.class, method, jdk, subjects);
  }

  private static List<String> handoffs(Session session, Jdk jdk) {
    return Stream.concat(MAIN.stream(), session.quick() ? Stream.empty() : EXTRA.stream())
        .filter(name -> jdk.version() >= 21 || !name.equals(VIRTUAL))
        .toList();
  }

  static void handoffs(Session session, Sheet sheet) {
    sheet.table(
        "JDK",
        "Hand-off",
        "No agent",
        "Ambit, root",
        "Root's cost",
        "Ambit",
        "In an `Operation`",
        "OpenTelemetry",
        "TTL",
        "Advantage in an `Operation`",
        "Advantage");
    for (Jdk jdk : session.jdks()) {
      for (String name : handoffs(session, jdk)) {
        Comparison times = time(session, name, jdk, SUBJECTS);
        double peerAdds = times.addedBy(OTEL_AGENT, TTL_AGENT);
        sheet.row(
            jdk.version(),
            "`" + name + "`",
            times.of(NOTHING),
            times.of(ROOT),
            Sheet.rootsCost(times),
            times.of(SCOPE),
            times.of(OPERATION),
            times.of(OTEL_AGENT),
            times.of(TTL_AGENT),
            Sheet.advantage(peerAdds, times.addedBy(OPERATION), 2),
            Sheet.advantage(peerAdds, times.addedBy(SCOPE), 2));
      }
    }
  }

  static void sizes(Session session, Sheet sheet) {
    sheet.table("Values", "`ScopeLocal`s", "`TaskLocal`s", "OpenTelemetry", "TTL");
    for (int values : session.some(1, 64)) {
      Comparison times =
          time(
              session.withValues(values),
              "execute",
              Jdk.current(),
              List.of(SCOPE, TASK, OTEL_AGENT, TTL_AGENT));
      sheet.row(values, times.of(SCOPE), times.of(TASK), times.of(OTEL_AGENT), times.of(TTL_AGENT));
    }
  }

  static void withoutFields(Session session, Sheet sheet) {
    sheet.table("Hand-off", "Ambit, without fields");
    Subject subject = Subject.withoutFields();
    for (String name : session.some("execute", "submit", "runAsync", "dependentStage", "fork")) {
      sheet.row(
          "`" + name + "`", session.measure(HandoffBenchmark.class, name, subject, Jdk.current()));
    }
  }

  static void scale(Session session, Sheet sheet) throws IOException {
    sheet.table(
        "Live scopes",
        "The newest take turns",
        "Scattered ones take turns",
        "Bytes for each scope with four values");
    List<Integer> counts = session.some(100_000, 1_000_000);
    List<Subject> subjects = counts.stream().map(HandoffSections::withLive).toList();
    Comparison newest = session.compare(ScaleBenchmark.class, "newest", Jdk.current(), subjects);
    Comparison scattered =
        session.compare(ScaleBenchmark.class, "scattered", Jdk.current(), subjects);
    for (int live : counts) {
      Subject subject = withLive(live);
      Process sizer = subject.command(Jdk.current(), ScaleBenchmark.class).start();
      double bytes = Double.parseDouble(sizer.inputReader().readLine());
      sheet.row((double) live, newest.of(subject), scattered.of(subject), bytes);
    }
  }

  private static Subject withLive(int scopes) {
    return SCOPE.with("-Dlive=" + scopes, "-Xms2g", "-Xmx2g");
  }
}
