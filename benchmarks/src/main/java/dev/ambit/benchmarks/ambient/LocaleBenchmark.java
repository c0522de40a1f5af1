package dev.ambit.benchmarks.ambient;

import java.util.Locale;
import org.openjdk.jmh.annotations.Benchmark;

/** {@code Locale.getDefault()}. Each benchmark needs a JVM of its own, as JMH gives by default. */
public class LocaleBenchmark {
  private static final ThreadLocal<Locale> LOCAL = ThreadLocal.withInitial(() -> Locale.GERMANY);

  /** A scope that has set a locale. */
  public static class German extends InScope {
    @Override
    void prepare() {
      Locale.setDefault(Locale.GERMANY);
    }
  }

  /** The JDK's own code: no scope has been made, so the method is not hooked. */
  @Benchmark
  public Locale unhooked() {
    return Locale.getDefault();
  }

  @Benchmark
  public Locale noScopeHasSetOne(InScope scope) {
    return Locale.getDefault();
  }

  @Benchmark
  public Locale thisScopeHasSetOne(German scope) {
    return Locale.getDefault();
  }

  @Benchmark
  public Locale threadLocal() {
    return LOCAL.get();
  }
}
