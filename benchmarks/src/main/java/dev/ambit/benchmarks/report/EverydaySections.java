package dev.ambit.benchmarks.report;

import dev.ambit.benchmarks.OrdinaryBenchmark;
import dev.ambit.testing.Jdk;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Everything else that users call. Each of these benchmarks has its own baseline beside it. */
final class EverydaySections {
  private EverydaySections() {}

  static void ordinary(Session session, Sheet sheet) {
    sheet.table("Call", "No agent", "Ambit, root", "Root's cost", "Ambit, in a scope");
    List<Subject> subjects = List.of(Subject.NOTHING, Subject.ROOT, Subject.SCOPE);
    for (String name :
        session.some("linkedQueue", "arrayQueue", "format", "fluxElement", "monoSubscription")) {
      Comparison times =
          session.withLongWarmUp().compare(OrdinaryBenchmark.class, name, Jdk.current(), subjects);
      sheet.row(
          "`" + name + "`",
          times.of(Subject.NOTHING),
          times.of(Subject.ROOT),
          Sheet.rootsCost(times),
          times.of(Subject.SCOPE));
    }
  }

  static Main.Section allIn(String pattern) {
    return (session, sheet) -> {
      List<Map<String, Figure>> byJdk = new ArrayList<>();
      List<String> headings = new ArrayList<>(List.of("Benchmark"));
      for (Jdk jdk : session.jdks()) {
        byJdk.add(session.withLongWarmUp().measureAll(pattern, Subject.ROOT, jdk));
        headings.add("JDK " + jdk.version());
      }
      headings.add("Bytes allocated");
      sheet.table(headings.toArray(String[]::new));
      new TreeMap<>(byJdk.get(0))
          .forEach(
              (name, newest) -> {
                List<Object> cells = new ArrayList<>(List.of("`" + name + "`"));
                for (Map<String, Figure> figures : byJdk) {
                  cells.add(Objects.toString(figures.get(name), ""));
                }
                cells.add(Math.round(newest.bytes()));
                sheet.row(cells.toArray());
              });
    };
  }
}
