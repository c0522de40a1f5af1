package dev.ambit.benchmarks;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The JDK's own floor for a read. Through handles, because this module compiles for Java 17. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
public class ScopedValueBenchmark {
  private static final int READS = 10_000;
  private static final MethodHandle GET;
  private static final MethodHandle RUN_BOUND;

  static {
    try {
      MethodHandles.Lookup lookup = MethodHandles.publicLookup();
      Class<?> type = Class.forName("java.lang.ScopedValue");
      Object key = type.getMethod("newInstance").invoke(null);
      Object binding =
          type.getMethod("where", type, Object.class).invoke(null, key, InContext.VALUE);
      GET = lookup.unreflect(type.getMethod("get")).bindTo(key);
      RUN_BOUND =
          lookup.unreflect(binding.getClass().getMethod("run", Runnable.class)).bindTo(binding);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("ScopedValue needs Java 25", e);
    }
  }

  /** Read on each turn, as JMH's own loop does, so that the read is not hoisted out. */
  private volatile int limit = READS;

  @Benchmark
  @OperationsPerInvocation(READS)
  public void read(Blackhole sink) throws Throwable {
    RUN_BOUND.invokeExact((Runnable) () -> readMany(sink));
  }

  private void readMany(Blackhole sink) {
    try {
      for (int i = 0; i < limit; i++) {
        sink.consume((Object) GET.invokeExact());
      }
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
