package dev.ambit.benchmarks.ambient;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.Arrays;
import java.util.List;

/**
 * Times 200 tests that set process-wide state, under {@code ResourceLock} without the agent and
 * under {@code Scoped} with it. Each time is a whole JVM's, so it includes the agent's start. The
 * gain depends on how long a test waits, as one does for a database, so several waits are shown.
 */
public final class ParallelTests {
  private static final int THREADS = 16;

  private ParallelTests() {}

  /** Measures, and returns the table. */
  public static String table(int rounds, List<Integer> waitsMillis) {
    StringBuilder table =
        new StringBuilder("| Each test waits, ms | `@ResourceLock`, ms | `@Scoped`, ms |\n");
    table.append("|---|---|---|\n");
    for (int wait : waitsMillis) {
      long[] locked = new long[rounds];
      long[] scoped = new long[rounds];
      for (int round = 0; round < rounds; round++) {
        locked[round] = millis(jvm(wait), GlobalStateTests.WithLocks.class);
        scoped[round] = millis(jvm(wait).withAgent(), GlobalStateTests.WithScopes.class);
      }
      table.append("| " + wait + " | " + median(locked) + " | " + median(scoped) + " |\n");
    }
    return table.toString();
  }

  private static Jvm jvm(int wait) {
    String parallel = "-Djunit.jupiter.execution.parallel.";
    return Jvm.on(Jdk.current())
        .options(
            "-Xverify:remote",
            "-XX:TieredStopAtLevel=4",
            "-Dwait=" + wait,
            parallel + "enabled=true",
            parallel + "mode.default=concurrent",
            parallel + "config.strategy=fixed",
            parallel + "config.fixed.parallelism=" + THREADS);
  }

  private static long millis(Jvm jvm, Class<?> tests) {
    long start = System.nanoTime();
    jvm.run(GlobalStateTests.class, tests.getName()).requireSuccess();
    return (System.nanoTime() - start) / 1_000_000;
  }

  private static long median(long[] samples) {
    Arrays.sort(samples);
    return samples[samples.length / 2];
  }
}
