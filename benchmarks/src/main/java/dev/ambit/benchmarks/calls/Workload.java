package dev.ambit.benchmarks.calls;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * What is repeated and timed.
 *
 * @param operations how many of the measured thing one call of the body does
 * @param body returns whatever the compiler must not optimise away
 * @param setUp runs once on the body's thread, after the workload has made its own threads
 */
record Workload(int operations, Callable<@Nullable Object> body, Runnable setUp) {
  /** A workload that runs in the chosen carrier's context. */
  Workload(int operations, Callable<@Nullable Object> body) {
    this(operations, body, Workload::enterContext);
  }

  static Workload of(Callable<@Nullable Object> body) {
    return new Workload(1, body);
  }

  static Workload ofEffect(Runnable body) {
    return of(
        () -> {
          body.run();
          return null;
        });
  }

  static Workload outsideContext(Runnable body) {
    return new Workload(1, ofEffect(body).body, () -> {});
  }

  /** Returns this workload, set up by entering the context and then taking the step. */
  Workload after(Runnable step) {
    return new Workload(
        operations,
        body,
        () -> {
          enterContext();
          step.run();
        });
  }

  private static void enterContext() {
    var unused = Carrier.CHOSEN.install(Carrier.VALUE);
  }
}
