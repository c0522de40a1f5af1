package dev.ambit.benchmarks.ambient;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.Ambient;
import java.io.OutputStream;
import java.io.PrintStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One line printed to a {@code System.out} that discards it. Each needs a JVM of its own. */
public class OutputBenchmark {
  private static final String LINE = "A line of ordinary length, as a program might print it";

  /** A JVM in which nothing has been isolated or captured. */
  @State(Scope.Thread)
  public static class Untouched {
    @Setup
    public void prepare() {
      discardOutput();
    }
  }

  /** The root of a JVM in which something has been captured. */
  @State(Scope.Thread)
  public static class Root {
    @Setup
    public void prepare() {
      Ambient.captureOutput(() -> {});
      discardOutput();
    }
  }

  /** A scope with a stream of its own. */
  public static class Isolated extends InScope {
    @Override
    void prepare() {
      Ambient.isolate();
      discardOutput();
    }
  }

  private static void discardOutput() {
    System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
  }

  @Benchmark
  public void unhooked(Untouched state) {
    System.out.println(LINE);
  }

  @Benchmark
  public void inRoot(Root state) {
    System.out.println(LINE);
  }

  @Benchmark
  public void inIsolatedScope(Isolated state) {
    System.out.println(LINE);
  }

  /** A whole capture, with its buffer. */
  @Benchmark
  public String capture() {
    return Ambient.captureOutput(() -> System.out.println(LINE));
  }
}
