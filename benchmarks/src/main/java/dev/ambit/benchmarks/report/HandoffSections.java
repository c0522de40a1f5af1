package dev.ambit.benchmarks.report;

import dev.ambit.benchmarks.HandoffBenchmark;
import dev.ambit.benchmarks.ScaleBenchmark;
import dev.ambit.testing.Jdk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Hand-offs by unmodified code, beside the peers' agents. */
final class HandoffSections {
  private static final String VIRTUAL = "startVirtualThread";
  private static final List<String> MAIN =
      List.of("execute", "submit", "runAsync", "dependentStage", "fork", VIRTUAL);
  private static final List<String> EXTRA = List.of("executeFromSeveral", "executeOnArrayQueue");

  private HandoffSections() {}

  private static Figure time(Session session, String method, Subject subject, Jdk jdk) {
    return session.measure(HandoffBenchmark.class, method, subject, jdk);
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
        Figure none = time(session, name, Subject.NOTHING, jdk);
        Figure root = time(session, name, Subject.ROOT, jdk);
        Figure scope = time(session, name, Subject.SCOPE, jdk);
        Figure operation = time(session, name, Subject.OPERATION, jdk);
        Figure otel = time(session, name, Subject.OTEL_AGENT, jdk);
        Figure ttl = time(session, name, Subject.TTL_AGENT, jdk);
        double peerAdds = Figure.best(otel, ttl) - none.median();
        long bytes = Math.round(root.bytes() - none.bytes());
        sheet.row(
            jdk.version(),
            "`" + name + "`",
            none,
            root,
            Sheet.change(root.median(), none.median(), 2)
                + ", "
                + Sheet.verdict(bytes + " B", bytes <= 0),
            scope,
            operation,
            otel,
            ttl,
            Sheet.advantage(peerAdds, operation.median() - none.median(), 2),
            Sheet.advantage(peerAdds, scope.median() - none.median(), 2));
      }
    }
  }

  static void sizes(Session session, Sheet sheet) {
    sheet.table("Values", "`ScopeLocal`s", "`TaskLocal`s", "OpenTelemetry", "TTL");
    for (int values : List.of(1, 64)) {
      List<Object> cells = new ArrayList<>(List.of(values));
      for (Subject subject :
          List.of(Subject.SCOPE, Subject.TASK, Subject.OTEL_AGENT, Subject.TTL_AGENT)) {
        cells.add(time(session, "execute", subject.values(values), Jdk.current()));
      }
      sheet.row(cells.toArray());
    }
  }

  static void withoutFields(Session session, Sheet sheet) {
    sheet.table("Hand-off", "Ambit, without fields");
    Subject subject = Subject.withoutFields();
    for (String name : List.of("execute", "submit", "runAsync", "dependentStage", "fork")) {
      sheet.row("`" + name + "`", time(session, name, subject, Jdk.current()));
    }
  }

  static void scale(Session session, Sheet sheet) throws IOException {
    sheet.table("Live scopes", "Hand-off, ns", "Bytes for each scope with four values");
    for (int live : List.of(100_000, 1_000_000)) {
      Subject subject = Subject.SCOPE.with("-Dlive=" + live, "-Xms2g", "-Xmx2g");
      Process sizer = subject.command(Jdk.current(), ScaleBenchmark.class).start();
      double bytes = Double.parseDouble(sizer.inputReader().readLine());
      sheet.row(
          (double) live,
          session.measure(ScaleBenchmark.class, "handOff", subject, Jdk.current()),
          bytes);
    }
  }
}
