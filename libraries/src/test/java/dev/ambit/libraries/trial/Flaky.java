package dev.ambit.libraries.trial;

import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Turn;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A call that fails twice and then succeeds. Each attempt must run as the turn's operation. */
public final class Flaky implements Supplier<String> {
  private final AtomicInteger attempts = new AtomicInteger();
  private final Probe probe;

  public Flaky(Turn turn) {
    probe = turn.probe(3);
  }

  @Override
  public String get() {
    probe.run();
    if (attempts.incrementAndGet() < 3) {
      throw new IllegalStateException("Try again");
    }
    return "done";
  }
}
