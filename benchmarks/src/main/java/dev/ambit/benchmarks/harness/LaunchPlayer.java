package dev.ambit.benchmarks.harness;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Future;

/** Launches a program at each turn, and times it until it exits. Its input is empty. */
record LaunchPlayer(ProcessBuilder command) implements Player {
  @Override
  public void prepare() {}

  @Override
  public Turn play() throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process = command.start();
    Future<?> limit = Fork.limit(process);
    process.getOutputStream().close();
    byte[] output = process.getInputStream().readAllBytes();
    int exit = process.waitFor();
    limit.cancel(false);
    if (exit != 0) {
      throw new IOException(
          "A program hung or failed:\n" + new String(output, StandardCharsets.UTF_8));
    }
    return new Turn((double) (System.nanoTime() - start), 0, 0);
  }

  @Override
  public void close() {}
}
