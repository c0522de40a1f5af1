package dev.ambit.libraries.trial.eighth;

import dev.ambit.conformance.harness.Scenario.Script;

/** How this set's operations take turns. */
final class Turns {
  private Turns() {}

  /** Another operation acts between two of the turn's own calls, and nobody waits. */
  static Script besideAnother(Script call) {
    return turn -> {
      call.play(turn);
      turn.asOther(call);
      call.play(turn);
    };
  }
}
