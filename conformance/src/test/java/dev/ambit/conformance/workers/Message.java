package dev.ambit.conformance.workers;

import dev.ambit.conformance.harness.Probe;

/** Something in a queue that is not a task. */
record Message(Probe probe) {
  void handle() {
    probe.run();
  }
}
