package dev.ambit.benchmarks.harness;

import dev.ambit.benchmarks.Orders;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** A running JVM that takes {@link Orders}. Its other output is kept, to explain a failure. */
final class Fork implements AutoCloseable {
  /** How long a JVM may keep silent before its row fails. */
  static final Duration PATIENCE = Duration.ofSeconds(45);

  private final Process process;
  private final BufferedReader output;
  private final StringBuilder log = new StringBuilder();

  /** The JVM's context did not reach a task. */
  @SuppressWarnings("serial") // Never serialised.
  static final class ContextLost extends IOException {}

  Fork(ProcessBuilder command) throws IOException {
    process = command.start();
    output = process.inputReader();
  }

  long[] ask() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
    return answer();
  }

  /** Waits for the next answer. The first says that the JVM is ready. */
  long[] answer() throws IOException {
    Future<?> limit = limit(process);
    try {
      return readAnswer();
    } finally {
      limit.cancel(false);
    }
  }

  /** Kills a process that has hung, unless the result is cancelled in time. */
  static Future<?> limit(Process process) {
    return ForkJoinPool.commonPool()
        .schedule(process.toHandle()::destroyForcibly, PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  private long[] readAnswer() throws IOException {
    for (String line; (line = output.readLine()) != null; ) {
      if (line.startsWith(Orders.MARK)) {
        return Arrays.stream(line.split("\\D+"))
            .filter(digits -> !digits.isEmpty())
            .mapToLong(Long::parseLong)
            .toArray();
      }
      log.append(line).append('\n');
    }
    int exit = process.onExit().join().exitValue();
    if (exit == Orders.LOST) {
      throw new ContextLost();
    }
    throw new IOException("A measured JVM hung or failed, and exited with " + exit + ":\n" + log);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
