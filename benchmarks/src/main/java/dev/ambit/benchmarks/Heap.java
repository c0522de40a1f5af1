package dev.ambit.benchmarks;

import java.lang.management.ManagementFactory;

/** Measures the live heap. */
public final class Heap {
  private Heap() {}

  /** Returns the bytes in use after a full collection. */
  public static long used() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
