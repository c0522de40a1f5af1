package dev.ambit.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.Callable;

/**
 * A measured JVM's end of its talk with the harness. Each line of input is answered with a line of
 * numbers, which is marked to tell it from whatever else the JVM prints.
 */
public final class Orders {
  /** Starts each answer. */
  public static final String MARK = "answer ";

  /** The exit code of a JVM whose context did not reach a task. */
  public static final int LOST = 42;

  /** Not {@code System.out}, which a workload may replace. */
  private static final PrintStream OUT =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.US_ASCII);

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final CompilationMXBean COMPILERS = ManagementFactory.getCompilationMXBean();
  private static final OperatingSystemMXBean SYSTEM =
      (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

  private Orders() {}

  /** Says that the JVM is ready, answers until the input ends, and then ends the JVM. */
  public static void serve(long[] ready, Callable<long[]> answer) throws Exception {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
    OUT.println(MARK + Arrays.toString(ready));
    while (in.readLine() != null) {
      OUT.println(MARK + Arrays.toString(answer.call()));
    }
    System.exit(0);
  }

  /** Returns the bytes that all threads have allocated so far. */
  public static long allocatedBytes() {
    return THREADS.getTotalThreadAllocatedBytes();
  }

  /** Returns the time that the JIT compilers have worked so far. */
  public static long compilingMillis() {
    return COMPILERS.getTotalCompilationTime();
  }

  /** Returns the CPU time of the whole process so far, with its collector and the kernel's part. */
  public static long cpuNanos() {
    return SYSTEM.getProcessCpuTime();
  }
}
