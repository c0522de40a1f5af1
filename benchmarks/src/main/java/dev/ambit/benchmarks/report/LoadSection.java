package dev.ambit.benchmarks.report;

import dev.ambit.benchmarks.load.LoadClient;
import dev.ambit.benchmarks.load.LoadServer;
import dev.ambit.testing.Jdk;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The load test. Every subject has a server running at the same time, and they take turns at short
 * rounds, so that a drift of the machine reaches all.
 */
final class LoadSection {

  private LoadSection() {}

  /** One subject's server and client, and the figures of all that it has had. */
  private static final class Runs {
    final List<Double> rates = new ArrayList<>();
    final List<Double> p99s = new ArrayList<>();
    int lost;
    int wrong;
    double bytes;

    private final Subject subject;

    /** The server, and then its client. */
    private final Deque<Process> processes = new ArrayDeque<>();

    Runs(Subject subject) {
      this.subject = subject;
    }

    void start(Session session) throws IOException {
      String[] options = {
        "-Xms1g",
        "-Xmx1g",
        "-XX:+AlwaysPreTouch",
        "-XX:+UseG1GC",
        "-Dconnections=" + (session.quick() ? 1_000 : 10_000)
      };
      processes.add(subject.with(options).command(Jdk.current(), LoadServer.class).start());
      String port = processes.getLast().inputReader().readLine();
      ProcessBuilder client =
          Subject.NOTHING.with(options).command(Jdk.current(), LoadClient.class);
      client.command().add(port);
      processes.add(client.start());
    }

    double[] ask(String order) throws IOException {
      Process client = processes.getLast();
      client.outputWriter().append(order).append('\n').flush();
      String answer = Objects.requireNonNull(client.inputReader().readLine(), "The client failed");
      return Stream.of(answer.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
    }

    void measureRound() throws IOException {
      double[] round = ask("2");
      rates.add(round[0]);
      p99s.add(round[1]);
      lost += (int) round[2];
      wrong += (int) round[3];
    }

    void stop() throws InterruptedException {
      while (!processes.isEmpty()) {
        processes.removeLast().destroyForcibly().waitFor();
      }
    }
  }

  static void server(Session session, Sheet sheet) throws IOException, InterruptedException {
    Map<String, Runs> results = new LinkedHashMap<>();
    results.put("No propagation", new Runs(Subject.NOTHING));
    results.put("Ambit, a scope", new Runs(Subject.SCOPE));
    results.put("Ambit, with `ScopeFilter`", new Runs(Subject.SCOPE.with("-Dfilter=true")));
    results.put("OpenTelemetry", new Runs(Subject.OTEL_AGENT));
    results.put("TTL", new Runs(Subject.TTL_AGENT));
    for (int fork = 0; fork < (session.quick() ? 1 : 2); fork++) {
      runTogether(session, results.values());
    }
    sheet.table(
        "Subject",
        "Requests a second",
        "Of no propagation, %",
        "p99, ms",
        "Heap for a request, bytes",
        "Lost",
        "Wrong");
    List<Double> baseline = results.values().iterator().next().rates;
    results.forEach(
        (name, runs) -> {
          // Each round is set against the same round with no propagation.
          Figure percent =
              Figure.of(
                  IntStream.range(0, baseline.size())
                      .mapToObj(round -> 100 * runs.rates.get(round) / baseline.get(round))
                      .toList(),
                  0);
          sheet.row(
              name,
              Figure.of(runs.rates, 0),
              Sheet.verdict(
                  percent.toString(), percent.median() >= 97 || !name.startsWith("Ambit")),
              Figure.of(runs.p99s, 0),
              runs.bytes,
              runs.lost,
              runs.wrong);
        });
  }

  private static void runTogether(Session session, Collection<Runs> subjects)
      throws IOException, InterruptedException {
    try {
      for (Runs runs : subjects) {
        runs.start(session);
        runs.ask(session.quick() ? "1" : "40");
      }
      for (int round = 0; round < (session.quick() ? 1 : 16); round++) {
        for (Runs runs : subjects) {
          runs.measureRound();
        }
      }
      for (Runs runs : subjects) {
        runs.bytes = runs.ask("heap")[0];
      }
    } finally {
      for (Runs runs : subjects) {
        runs.stop();
      }
    }
  }
}
