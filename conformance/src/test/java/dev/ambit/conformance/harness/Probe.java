package dev.ambit.conformance.harness;

import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Notes which operation it is run in. Any thread may run it, any number of times; each run is
 * judged. It does not refer to its operation.
 */
public final class Probe implements Runnable {
  private final Stage stage;
  private final String label;
  private final @Nullable String expected;
  private final @Nullable CountDownLatch mustNotHaveEnded;
  private final CountDownLatch runs;

  Probe(
      Stage stage,
      String label,
      @Nullable String expected,
      @Nullable CountDownLatch mustNotHaveEnded,
      int times) {
    this.stage = stage;
    this.label = label;
    this.expected = expected;
    this.mustNotHaveEnded = mustNotHaveEnded;
    this.runs = new CountDownLatch(times);
  }

  @Override
  public void run() {
    stage.judge(label, expected);
    if (mustNotHaveEnded != null && mustNotHaveEnded.getCount() == 0) {
      stage.fault(Outcome.CHANGED, label + " ran after its operation had ended");
    }
    runs.countDown();
  }

  /** Runs the probe and returns the argument, for callbacks that need a result. */
  public <T extends @Nullable Object> T pass(T value) {
    run();
    return value;
  }

  /** Waits until it has run as often as it must. The harness does this after each turn. */
  public void await() {
    if (!Waits.opens(runs, Waits.PATIENCE)) {
      throw new AssertionError(label + " is " + runs.getCount() + " run(s) short");
    }
  }
}
