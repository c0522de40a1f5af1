package dev.ambit.benchmarks.harness;

import java.io.IOException;

/** One JVM of one subject, which works only while it has the turn. */
interface Player extends AutoCloseable {
  /**
   * What one operation cost during a turn.
   *
   * @param nanos the time that passed
   * @param cpuNanos the CPU time of a server's process, or else zero
   * @param bytes what was allocated
   */
  record Turn(double nanos, double cpuNanos, double bytes) {}

  /** Waits until the JVM has started and is warm. Others may be doing the same. */
  void prepare() throws IOException, InterruptedException;

  /** Takes a turn, with the machine to itself. */
  Turn play() throws IOException, InterruptedException;

  @Override
  void close();
}
