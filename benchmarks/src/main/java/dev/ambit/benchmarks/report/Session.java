package dev.ambit.benchmarks.report;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** How long to measure, and the running of one JMH benchmark. */
record Session(boolean quick, int warmUps, List<String> options) {
  private static final Path LOG = Jvm.projectRoot().resolve("benchmarks/target/jmh.log");

  /** Touched beforehand, or the first use of each page would be timed as part of allocation. */
  private static final List<String> HEAP =
      List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC");

  Session(boolean quick) {
    this(quick, quick ? 3 : 7, List.of());
  }

  /** Returns a session for benchmarks with much code, which takes longer to compile. */
  Session withLongWarmUp() {
    return quick ? this : new Session(false, 2 * warmUps, options);
  }

  /** Returns a session in which every subject's context holds this many values. */
  Session withValues(int count) {
    return new Session(quick, warmUps, List.of("-Dvalues=" + count));
  }

  /** Returns the newest JDK, and in a full run the oldest too. */
  List<Jdk> jdks() {
    Jdk oldest = Jdk.installed().get(0);
    return quick || oldest.version() == Jdk.current().version()
        ? List.of(Jdk.current())
        : List.of(Jdk.current(), oldest);
  }

  /** Returns the numbers of values to try on a JDK. */
  List<Integer> sizes(Jdk jdk) {
    return quick || jdk.version() != Jdk.current().version() ? List.of(4) : List.of(1, 4, 64);
  }

  /** Returns the cases of a lesser table: all of them, or in a quick run the first. */
  @SafeVarargs
  final <T> List<T> some(T first, T... others) {
    List<T> cases = new ArrayList<>(List.of(first));
    for (int i = 0; !quick && i < others.length; i++) {
      cases.add(others[i]);
    }
    return cases;
  }

  /** Returns how many JVMs each figure comes from. */
  private int forks() {
    return quick ? 1 : 3;
  }

  Figure measure(Class<?> benchmark, String method, Subject subject, Jdk jdk) {
    return compare(benchmark, method, jdk, List.of(subject)).of(subject);
  }

  /** Measures one benchmark under each subject. */
  Comparison compare(Class<?> benchmark, String method, Jdk jdk, List<Subject> subjects) {
    String pattern = Pattern.quote(benchmark.getName() + "." + method) + "$";
    Map<Subject, Figure> figures = new HashMap<>();
    measureInTurns(pattern, jdk, subjects)
        .forEach(
            (subject, only) ->
                figures.put(subject, only.values().stream().findAny().orElse(Figure.ABSENT)));
    return new Comparison(figures);
  }

  /** Measures each benchmark that matches, and returns those that ran, by name. */
  Map<String, Figure> measureAll(String pattern, Subject subject, Jdk jdk) {
    return Objects.requireNonNull(measureInTurns(pattern, jdk, List.of(subject)).get(subject));
  }

  /**
   * The subjects' JVMs take turns, so that a drift of the machine reaches all. A benchmark that
   * fails in any JVM, as it does when the context is lost, is left out of that subject's result.
   */
  private Map<Subject, Map<String, Figure>> measureInTurns(
      String pattern, Jdk jdk, List<Subject> subjects) {
    Map<Subject, List<RunResult>> results = new HashMap<>();
    for (int fork = 0; fork < forks(); fork++) {
      for (Subject subject : subjects) {
        List<RunResult> soFar = results.computeIfAbsent(subject, unused -> new ArrayList<>());
        if (fork == 0 || !soFar.isEmpty()) {
          soFar.addAll(run(pattern, subject, jdk));
        }
      }
    }
    Map<Subject, Map<String, Figure>> figures = new HashMap<>();
    results.forEach((subject, runs) -> figures.put(subject, figuresByName(runs)));
    return figures;
  }

  private Map<String, Figure> figuresByName(List<RunResult> runs) {
    return runs.stream().collect(Collectors.groupingBy(Session::nameOf)).entrySet().stream()
        .filter(named -> named.getValue().size() == forks())
        .collect(Collectors.toMap(Map.Entry::getKey, named -> figureOf(named.getValue())));
  }

  private Collection<RunResult> run(String pattern, Subject subject, Jdk jdk) {
    TimeValue iteration = TimeValue.milliseconds(quick ? 70 : 150);
    try {
      return new Runner(
              new OptionsBuilder()
                  .include(pattern)
                  .mode(Mode.AverageTime)
                  .timeUnit(TimeUnit.NANOSECONDS)
                  .jvm(jdk.tool("java").toString())
                  .jvmArgs(
                      Stream.of(HEAP, options, subject.options())
                          .flatMap(List::stream)
                          .toArray(String[]::new))
                  .forks(1)
                  .warmupIterations(warmUps)
                  .warmupTime(iteration)
                  .measurementIterations(quick ? 2 : 3)
                  .measurementTime(iteration)
                  .addProfiler(GCProfiler.class)
                  .output(LOG.toString())
                  .build())
          .run();
    } catch (RunnerException e) {
      throw new IllegalStateException("JMH failed; see " + LOG, e);
    }
  }

  private static String nameOf(RunResult result) {
    String name = result.getParams().getBenchmark().replaceAll("^([a-z]+\\.)+|Benchmark", "");
    return name
        + result.getParams().getParamsKeys().stream()
            .map(key -> ", " + key + " " + result.getParams().getParam(key))
            .collect(Collectors.joining());
  }

  private static Figure figureOf(List<RunResult> results) {
    List<Double> times = new ArrayList<>();
    List<Double> bytes = new ArrayList<>();
    for (RunResult result : results) {
      for (BenchmarkResult fork : result.getBenchmarkResults()) {
        for (IterationResult iteration : fork.getIterationResults()) {
          times.add(iteration.getPrimaryResult().getScore());
          Result<?> allocated = iteration.getSecondaryResults().get("gc.alloc.rate.norm");
          bytes.add(allocated == null ? Double.NaN : allocated.getScore());
        }
      }
    }
    return Figure.of(times, Figure.of(bytes, 0).median());
  }
}
