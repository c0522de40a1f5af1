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
record Session(boolean quick) {
  private static final Path LOG = Jvm.projectRoot().resolve("benchmarks/target/jmh.log");

  /** Touched beforehand, or the first use of each page would be timed as part of allocation. */
  private static final List<String> HEAP =
      List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC");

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

  Figure measure(Class<?> benchmark, String method, Subject subject, Jdk jdk) {
    String pattern = Pattern.quote(benchmark.getName() + "." + method) + "$";
    return measureAll(pattern, subject, jdk).values().stream().findFirst().orElse(Figure.ABSENT);
  }

  /**
   * Runs each benchmark that matches, and returns those that ran, by class, method and parameters.
   */
  Map<String, Figure> measureAll(String pattern, Subject subject, Jdk jdk) {
    TimeValue iteration = TimeValue.milliseconds(quick ? 80 : 150);
    Map<String, Figure> figures = new TreeMap<>();
    try {
      Collection<RunResult> results =
          new Runner(
                  new OptionsBuilder()
                      .include(pattern)
                      .mode(Mode.AverageTime)
                      .timeUnit(TimeUnit.NANOSECONDS)
                      .jvm(jdk.tool("java").toString())
                      .jvmArgs(
                          Stream.concat(HEAP.stream(), subject.options().stream())
                              .toArray(String[]::new))
                      .forks(1)
                      .warmupIterations(quick ? 3 : 5)
                      .warmupTime(iteration)
                      .measurementIterations(quick ? 3 : 7)
                      .measurementTime(iteration)
                      .addProfiler(GCProfiler.class)
                      .output(LOG.toString())
                      .build())
              .run();
      for (RunResult result : results) {
        figures.put(nameOf(result), figureOf(result));
      }
    } catch (RunnerException e) {
      throw new IllegalStateException("JMH failed; see " + LOG, e);
    }
    return figures;
  }

  private static String nameOf(RunResult result) {
    String name = result.getParams().getBenchmark().replaceAll("^([a-z]+\\.)+|Benchmark", "");
    return name
        + result.getParams().getParamsKeys().stream()
            .map(key -> ", " + key + " " + result.getParams().getParam(key))
            .collect(Collectors.joining());
  }

  private static Figure figureOf(RunResult result) {
    List<Double> samples = new ArrayList<>();
    for (BenchmarkResult fork : result.getBenchmarkResults()) {
      for (IterationResult iteration : fork.getIterationResults()) {
        samples.add(iteration.getPrimaryResult().getScore());
      }
    }
    Result<?> allocated = result.getSecondaryResults().get("gc.alloc.rate.norm");
    return Figure.of(samples, allocated == null ? Double.NaN : allocated.getScore());
  }
}
