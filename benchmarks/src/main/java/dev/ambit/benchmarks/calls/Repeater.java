package dev.ambit.benchmarks.calls;

import dev.ambit.benchmarks.Orders;
import java.util.Objects;

/**
 * A JVM that repeats one workload in one carrier's context. It warms up, and then takes a turn at
 * each order and answers with the operations done, the nanoseconds and the bytes.
 */
public final class Repeater {
  private static final long TURN_NANOS = 15_000_000;

  /** Long enough that reading the clock is lost in it. */
  private static final long STRETCH_NANOS = 50_000;

  private static final int MOST_WARM_UP_TURNS = Integer.getInteger("warmUp", 200);
  private static final int TURNS_WITHOUT_COMPILING = 12;

  /** A constant, so that the loop is compiled as if the body were written in it. */
  private static final Workload WORKLOAD = make(System.getProperty("workload", ""));

  /** Volatile, and read on each pass, so that nothing is hoisted out of the loop. */
  private static volatile int callsInStretch = 1;

  private Repeater() {}

  /** Calls a static method of this package, named as {@code Class.method}. */
  private static Workload make(String name) {
    String[] parts = name.split("\\.", 2);
    try {
      Class<?> type = Class.forName(Repeater.class.getPackageName() + "." + parts[0]);
      return (Workload) Objects.requireNonNull(type.getDeclaredMethod(parts[1]).invoke(null));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot make the workload " + name, e);
    }
  }

  public static void main(String[] arguments) throws Exception {
    WORKLOAD.setUp().run();
    warmUp();
    Orders.serve(new long[0], Repeater::turn);
  }

  private static void warmUp() throws Exception {
    for (int turn = 0, calm = 0;
        turn < MOST_WARM_UP_TURNS && calm < TURNS_WITHOUT_COMPILING;
        turn++) {
      long compiling = Orders.compilingMillis();
      long[] done = turn();
      long calls = done[0] / WORKLOAD.operations();
      callsInStretch = (int) Math.max(1, calls * STRETCH_NANOS / done[1]);
      calm = Orders.compilingMillis() - compiling > 2 ? 0 : calm + 1;
    }
  }

  private static long[] turn() throws Exception {
    long calls = 0;
    long bytes = Orders.allocatedBytes();
    long start = System.nanoTime();
    long elapsed;
    do {
      stretch();
      calls += callsInStretch;
      elapsed = System.nanoTime() - start;
    } while (elapsed < TURN_NANOS);
    return new long[] {calls * WORKLOAD.operations(), elapsed, Orders.allocatedBytes() - bytes};
  }

  private static void stretch() throws Exception {
    for (int i = 0; i < callsInStretch; i++) {
      Sink.consume(WORKLOAD.body().call());
    }
  }
}
