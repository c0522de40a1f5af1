package dev.ambit.benchmarks.harness;

import dev.ambit.benchmarks.calls.Repeater;
import dev.ambit.benchmarks.calls.Sink;
import java.io.IOException;

/** A JVM that repeats a short call. */
final class CallPlayer implements Player {
  private final Fork jvm;

  CallPlayer(Subject subject, boolean smoke) throws IOException {
    Subject warmed = smoke ? subject.with("-DwarmUp=1") : subject;
    jvm =
        new Fork(
            warmed
                .withSteadyHeap()
                .with(Sink.OPTIONS.toArray(String[]::new))
                .command(Repeater.class));
  }

  @Override
  public void prepare() throws IOException {
    jvm.answer();
  }

  @Override
  public Turn play() throws IOException {
    long[] done = jvm.ask();
    double operations = (double) done[0];
    return new Turn(done[1] / operations, 0, done[2] / operations);
  }

  @Override
  public void close() {
    jvm.close();
  }
}
