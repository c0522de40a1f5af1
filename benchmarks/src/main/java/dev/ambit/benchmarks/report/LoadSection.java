package dev.ambit.benchmarks.report;

import dev.ambit.benchmarks.load.LoadClient;
import dev.ambit.benchmarks.load.LoadServer;
import dev.ambit.testing.Jdk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The load test. The subjects take turns, each time in a new server. */
final class LoadSection {
  private LoadSection() {}

  private static final class Runs {
    final List<Double> rates = new ArrayList<>();
    final List<Double> p99s = new ArrayList<>();
    int lost;
    int wrong;
    double bytes;
  }

  static void server(Session session, Sheet sheet) throws IOException, InterruptedException {
    Map<String, Subject> subjects = new LinkedHashMap<>();
    subjects.put("No propagation", Subject.NOTHING);
    subjects.put("Ambit, with `ScopeFilter`", Subject.SCOPE);
    subjects.put("OpenTelemetry", Subject.OTEL_AGENT);
    subjects.put("TTL", Subject.TTL_AGENT);
    Map<String, Runs> results = new LinkedHashMap<>();
    for (int turn = 0; turn < (session.quick() ? 1 : 2); turn++) {
      for (Map.Entry<String, Subject> subject : subjects.entrySet()) {
        run(
            session,
            subject.getValue(),
            results.computeIfAbsent(subject.getKey(), unused -> new Runs()));
      }
    }
    sheet.table(
        "Subject",
        "Requests a second",
        "Of no propagation",
        "p99, ms",
        "Heap for a request, bytes",
        "Lost",
        "Wrong");
    double baseline = Figure.of(results.values().iterator().next().rates, 0).median();
    results.forEach(
        (name, runs) -> {
          Figure rate = Figure.of(runs.rates, 0);
          double percent = 100 * rate.median() / baseline;
          sheet.row(
              name,
              rate,
              Sheet.verdict(Math.round(percent) + "%", percent >= 97 || !name.startsWith("Ambit")),
              Figure.of(runs.p99s, 0),
              runs.bytes,
              runs.lost,
              runs.wrong);
        });
  }

  private static void run(Session session, Subject subject, Runs runs)
      throws IOException, InterruptedException {
    Process server =
        subject
            .with("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC")
            .command(Jdk.current(), LoadServer.class)
            .start();
    try (LoadClient client = new LoadClient(portOf(server))) {
      client.run(session.quick() ? 5 : 45);
      for (int i = 0; i < (session.quick() ? 1 : 4); i++) {
        LoadClient.Round round = client.run(5);
        runs.rates.add(round.requestsPerSecond());
        runs.p99s.add(round.p99Millis());
        runs.lost += round.lost();
        runs.wrong += round.wrong();
      }
      runs.bytes = client.bytesPerRequest();
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  private static int portOf(Process server) throws IOException {
    return Integer.parseInt(server.inputReader().readLine());
  }
}
