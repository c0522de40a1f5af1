package dev.ambit.libraries.trial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Outcome;
import dev.ambit.conformance.harness.Result;
import dev.ambit.conformance.harness.Run;
import dev.ambit.libraries.Report;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/**
 * Plays the trial on the newest JDK. It prints a line for each scenario and the totals, and fails
 * unless each scenario is right.
 *
 * <pre>
 * mvn -Pquick,trial -pl libraries -am package -Dtest=Trial -Dsurefire.failIfNoSpecifiedTests=false \
 *     [-Dset=first|second|third|fourth|fifth|sixth|seventh|eighth] [-Dscenario=Quartz] [-Dpatience=5] [-Ddetails=true] \
 *     [-Dambit.agent.jar=/path/ambit-agent.jar -Dambit.core.jar=/path/ambit-core.jar]
 * </pre>
 */
class Trial {
  @Test
  void noScopeIsWrongOrLostAndNoOperationIsHeld() {
    String set = System.getProperty("set", "").strip().toLowerCase(Locale.ROOT);
    Run run = Report.play(Report.newestJdk(), set.isEmpty() ? "trial" : "trial." + set);
    Report.print(run);
    assertThat(run.results())
        .isNotEmpty()
        .filteredOn(result -> result.outcome() != Outcome.OK)
        .extracting(Result::scenario)
        .isEmpty();
  }
}
