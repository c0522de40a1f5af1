package dev.ambit.benchmarks.report;

import dev.ambit.benchmarks.HandoffBenchmark;
import dev.ambit.benchmarks.ScaleBenchmark;
import dev.ambit.testing.Jdk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Hand-offs by unmodified code, beside the peers' agents. */
final class HandoffSections {
  private static final String VIRTUAL = "startVirtualThread";
  private static final List<String> MAIN =
      List.of("execute", "submit", "runAsync", "dependentStage", "fork", VIRTUAL);
  private static final List<String> EXTRA =
      List.of("executeFromSeveral", "executeOnArrayQueue", "executeOnOtherQueue");
  private static final List<Subject> SUBJECTS =
      List.of(
          Subject.NOTHING,
          Subject.ROOT,
          Subject.SCOPE,
          Subject.OPERATION,
          Subject.OTEL_AGENT,
          Subject.TTL_AGENT);

  private HandoffSections() {}

  private static List<Figure> time(
      Session session, String method, Jdk jdk, List<Subject> subjects) {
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
        Iterator<Figure> figures = time(session, name, jdk, SUBJECTS).iterator();
        Figure none = figures.next();
        Figure root = figures.next();
        Figure scope = figures.next();
        Figure operation = figures.next();
        Figure otel = figures.next();
        Figure ttl = figures.next();
        double peerAdds = Figure.best(otel, ttl) - none.median();

        sheet.row(
            jdk.version(),
            "`" + name + "`",
            none,
            root,
            Sheet.rootsCost(root, none),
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
    for (int values : session.some(1, 64)) {
      List<Object> cells = new ArrayList<>(List.of(values));
      List<Subject> subjects =
          Stream.of(Subject.SCOPE, Subject.TASK, Subject.OTEL_AGENT, Subject.TTL_AGENT)
              .map(subject -> subject.values(values))
              .toList();
      cells.addAll(time(session, "execute", Jdk.current(), subjects));
      sheet.row(cells.toArray());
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
    sheet.table("Live scopes", "Hand-off, ns", "Bytes for each scope with four values");
    for (int live : session.some(100_000, 1_000_000)) {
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
