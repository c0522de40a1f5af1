package dev.ambit.conformance.misfit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Outcome;
import dev.ambit.conformance.harness.Run;
import dev.ambit.testing.Jvm;
import java.util.List;

/** What the tests of misfits look for. */
final class Verdicts {
  private Verdicts() {}

  static List<String> wrongIn(Run run) {
    assertThat(run.results()).as("%s", run.process()).isNotEmpty();
    return run.results().stream()
        .flatMap(
            result ->
                result.faults().stream()
                    .filter(fault -> fault.outcome() == Outcome.WRONG)
                    .limit(1)
                    .map(fault -> result.catalogue() + ": " + result.scenario() + ": " + fault))
        .toList();
  }

  static List<String> warningsIn(Jvm.Result result) {
    return result.err().lines().filter(line -> line.startsWith("WARNING: Ambit")).toList();
  }
}
