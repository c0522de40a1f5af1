package dev.ambit;

import com.sun.management.ThreadMXBean;
import dev.ambit.engine.operations.Meter;
import java.lang.management.ManagementFactory;

/** Gives the meter the JVM's counters. Only this class uses {@code jdk.management}. */
final class ThreadCounters {
  private ThreadCounters() {}

  static Registration startMetering() {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    return Meter.start(threads::getCurrentThreadCpuTime, threads::getCurrentThreadAllocatedBytes)
        ::run;
  }
}
