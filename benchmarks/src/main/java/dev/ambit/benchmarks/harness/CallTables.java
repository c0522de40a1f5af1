package dev.ambit.benchmarks.harness;

import static dev.ambit.benchmarks.harness.Subject.GRPC;
import static dev.ambit.benchmarks.harness.Subject.MICROMETER;
import static dev.ambit.benchmarks.harness.Subject.OPERATION;
import static dev.ambit.benchmarks.harness.Subject.OTEL;
import static dev.ambit.benchmarks.harness.Subject.OTEL_AGENT;
import static dev.ambit.benchmarks.harness.Subject.PLAIN;
import static dev.ambit.benchmarks.harness.Subject.ROOT;
import static dev.ambit.benchmarks.harness.Subject.SCOPE;
import static dev.ambit.benchmarks.harness.Subject.TASK;
import static dev.ambit.benchmarks.harness.Subject.TTL;
import static dev.ambit.benchmarks.harness.Subject.TTL_AGENT;

import dev.ambit.benchmarks.harness.Player.Turn;
import dev.ambit.benchmarks.harness.Table.Row;
import dev.ambit.testing.PreloadingAgent;
import java.io.IOException;
import java.util.List;

/** The tables of short calls, in nanoseconds and bytes. */
final class CallTables {
  private static final int JVMS = Integer.getInteger("jvms", 3);
  private static final int ROUNDS = 16;

  private final Chart chart;

  CallTables(Chart chart) {
    this.chart = chart;
  }

  Table handoffs() {
    return new Table(
        "handoffs",
        List.of(
            "Hand-off",
            "No agent",
            "Ambit, in an `Operation`",
            "OpenTelemetry agent",
            "Ambit's share of that, %",
            "TTL agent",
            "Ambit, in a plain `Scope`",
            "Ambit, in the root"),
        List.of(
            handoff("execute", "`execute`"),
            handoff("taskClass", "`execute`, not a lambda"),
            handoff("submit", "`submit`"),
            handoff("runAsync", "`runAsync`"),
            handoff("stage", "A dependent stage"),
            handoff("fork", "`fork` and `join`"),
            handoff("virtualThread", "Starting a virtual thread"),
            handoff("arrayQueue", "On an `ArrayBlockingQueue`"),
            handoff("deque", "On a `LinkedBlockingDeque`"),
            handoff("transferQueue", "On a `LinkedTransferQueue`"),
            handoff("queueSubclass", "On a queue's subclass"),
            handoff("overridingQueue", "On one that overrides `offer`"),
            handoff("cachedPool", "`newCachedThreadPool`"),
            handoff("tomcat", "Tomcat's pool"),
            handoff("jetty", "Jetty's pool"),
            handoff(
                "fieldless",
                "`submit`, without fields",
                "submit",
                PLAIN.with(PreloadingAgent.option(Main.TARGET)).with(Jars.SECOND_AGENT))));
  }

  private Row handoff(String name, String label) {
    return handoff(name, label, name, PLAIN);
  }

  private Row handoff(String name, String label, String method, Subject beforeAmbit) {
    Subject operation = beforeAmbit.with(OPERATION);
    Subject scope = beforeAmbit.with(SCOPE);
    Subject root = beforeAmbit.with(ROOT);
    Subject all = workload("Handoffs." + method).with(Jars.SERVER_POOLS, Jars.LOGGING);
    return new Row(
        name,
        label,
        smoke -> {
          Match match = play(smoke, all, root, PLAIN, operation, OTEL_AGENT, TTL_AGENT, scope);
          if (!match.lost(OTEL_AGENT)) {
            chart.add(
                label,
                addedNanos(match, operation).estimate(),
                addedNanos(match, OTEL_AGENT).estimate());
          }
          return List.of(
              total(match, PLAIN),
              added(match, operation),
              added(match, OTEL_AGENT),
              share(match, operation, OTEL_AGENT),
              added(match, TTL_AGENT),
              added(match, scope),
              added(match, root));
        });
  }

  static Table reactor() {
    return new Table(
        "reactor",
        List.of(
            "Chain",
            "No agent",
            "Ambit, in an `Operation`",
            "Micrometer",
            "Ambit's share of that, %",
            "Ambit, in the root"),
        List.of(chain("mono", "Subscribing to a `Mono`"), chain("flux", "An element of a `Flux`")));
  }

  private static Row chain(String name, String label) {
    Subject all = workload("Chains." + name).with("-Dvalues=1").with(Jars.REACTOR);
    return new Row(
        name,
        label,
        smoke -> {
          Match match = play(smoke, all, ROOT, PLAIN, OPERATION, MICROMETER);
          return List.of(
              total(match, PLAIN),
              added(match, OPERATION),
              added(match, MICROMETER),
              share(match, OPERATION, MICROMETER),
              added(match, ROOT));
        });
  }

  static Table values() {
    return new Table(
        "values",
        List.of("Call", "`ScopeLocal`", "`TaskLocal`", "gRPC", "OpenTelemetry", "TTL"),
        List.of(
            value("read", "Reading a value"),
            value("bind", "Binding a task and running it"),
            value("create", "A new context, filled, entered and left")));
  }

  private static Row value(String name, String label) {
    List<Subject> subjects = List.of(SCOPE, TASK, GRPC, OTEL, TTL);
    return new Row(
        name,
        label,
        smoke -> {
          Match match = play(smoke, workload("Calls." + name), subjects.toArray(Subject[]::new));
          return subjects.stream().map(subject -> total(match, subject)).toList();
        });
  }

  static Table calls() {
    Subject mdc = workload("Calls.mdcPut").with(Jars.LOGGING);
    Subject coroutines = ROOT.with(Jars.COROUTINES);
    return new Table(
        "calls",
        List.of("Call", "Ambit", "Beside", "Its cost"),
        List.of(
            pair(
                "mdc",
                "`MDC.put`",
                OPERATION.with(mdc).with(Jars.AMBIT_LOGGING),
                "Logback's own",
                mdc),
            pair(
                "set",
                "`TaskLocal.set`",
                TASK.with(workload("Calls.taskLocalSet")),
                "`ThreadLocal.set`",
                Subject.THREAD_LOCAL.with(workload("Calls.threadLocalSet"))),
            pair(
                "locale",
                "`Locale.getDefault()`, in a scope that has set one",
                SCOPE.with(workload("Calls.locale")),
                "No agent",
                workload("Calls.locale")),
            pair(
                "println",
                "`println`, to a scope's own `System.out`",
                SCOPE.with(workload("Calls.isolatedPrintln")),
                "No agent",
                workload("Calls.println")),
            pair(
                "generator",
                "A generator's step",
                coroutines.with(workload("Coroutines.generator")),
                "A `Stream`'s iterator",
                workload("Coroutines.streamIterator").with(Jars.AMBIT, Jars.COROUTINES)),
            alone(
                "fiber",
                "Resuming a fiber until it suspends",
                coroutines.with(workload("Coroutines.fiber"))),
            alone(
                "operation",
                "An `Operation` with one service, from start to end",
                ROOT.with(workload("Calls.operation")))));
  }

  private static Row pair(String name, String label, Subject ambit, String beside, Subject peer) {
    return new Row(
        name,
        label,
        smoke -> {
          Match match = play(smoke, PLAIN, ambit, peer);
          return List.of(total(match, ambit), beside, total(match, peer));
        });
  }

  private static Row alone(String name, String label, Subject ambit) {
    return new Row(name, label, smoke -> List.of(total(play(smoke, PLAIN, ambit), ambit), "", ""));
  }

  private static Subject workload(String method) {
    return PLAIN.with("-Dworkload=" + method);
  }

  private static Match play(boolean smoke, Subject all, Subject... subjects)
      throws IOException, InterruptedException {
    return Match.play(
        List.of(subjects),
        smoke ? 1 : JVMS,
        smoke ? 1 : ROUNDS,
        subject -> new CallPlayer(subject.with(all), smoke));
  }

  private static Series addedNanos(Match match, Subject subject) {
    return match.nanos(subject).minus(match.nanos(PLAIN));
  }

  private static String total(Match match, Subject subject) {
    return match.nanos(subject).estimate() + bytes(match.series(subject, Turn::bytes));
  }

  private static String added(Match match, Subject subject) {
    if (match.lost(subject)) {
      return "lost";
    }
    return addedNanos(match, subject).estimate().signed()
        + bytes(match.series(subject, Turn::bytes).minus(match.series(PLAIN, Turn::bytes)));
  }

  private static String share(Match match, Subject ambit, Subject peer) {
    return match.lost(peer) ? "" : addedNanos(match, ambit).percentOf(addedNanos(match, peer));
  }

  private static String bytes(Series bytes) {
    return " (" + Math.round(bytes.estimate().mean()) + " B)";
  }
}
