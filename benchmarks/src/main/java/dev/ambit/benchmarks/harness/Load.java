package dev.ambit.benchmarks.harness;

import java.io.IOException;
import java.time.Duration;

/** A client of one server on loopback, which checks each answer. */
interface Load extends AutoCloseable {
  int IN_FLIGHT = 32;

  /** Keeps requests in flight for a time, waits for the last, and returns how many there were. */
  long apply(Duration time) throws IOException, InterruptedException;

  @Override
  void close();
}
