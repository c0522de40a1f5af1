package dev.ambit.benchmarks.report;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
record Session(boolean quick, int warmUps) {
  private static final Path LOG = Jvm.projectRoot().resolve("benchmarks/target/jmh.log");

  /** Touched beforehand, or the first use of each page would be timed as part of allocation. */
  private static final List<String> HEAP =
      List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC");

  Session(boolean quick) {
    this(quick, quick ? 3 : 7);
  }

  /** Returns a session for benchmarks with much code, which takes longer to compile. */
  Session withLongWarmUp() {
    return quick ? this : new Session(false, 2 * warmUps);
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
    return compare(benchmark, method, jdk, List.of(subject)).get(0);
  }

  /** Measures some subjects. Their JVMs take turns, so that a drift of the machine reaches all. */
  List<Figure> compare(Class<?> benchmark, String method, Jdk jdk, List<Subject> subjects) {
    String pattern = Pattern.quote(benchmark.getName() + "." + method) + "$";
    List<List<RunResult>> results = new ArrayList<>();
    subjects.forEach(subject -> results.add(new ArrayList<>()));
    for (int fork = 0; fork < forks(); fork++) {
      for (int i = 0; i < subjects.size(); i++) {
        // A subject that lost its context once is not asked again.
        if (results.get(i).size() == fork) {
          results.get(i).addAll(run(pattern, subjects.get(i), jdk));
        }
      }
    }
    return results.stream()
        .map(forks -> forks.size() < forks() ? Figure.ABSENT : figureOf(forks))
        .toList();
  }

  /**
   * Runs each benchmark that matches, and returns those that ran, by class, method and parameters.
   */
  Map<String, Figure> measureAll(String pattern, Subject subject, Jdk jdk) {
    Map<String, List<RunResult>> results = new TreeMap<>();
    for (int fork = 0; fork < forks(); fork++) {
      for (RunResult result : run(pattern, subject, jdk)) {
        results.computeIfAbsent(nameOf(result), unused -> new ArrayList<>()).add(result);
      }
    }
    Map<String, Figure> figures = new TreeMap<>();
    results.forEach((name, forks) -> figures.put(name, figureOf(forks)));
    return figures;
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
                      Stream.concat(HEAP.stream(), subject.options().stream())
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
