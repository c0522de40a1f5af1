package dev.ambit.libraries.heavy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Result;
import dev.ambit.conformance.harness.Run;
import dev.ambit.libraries.Report;
import org.junit.jupiter.api.Test;

/**
 * Plays this package's catalogues on the newest JDK.
 *
 * <pre>
 * mvn -Pquick,heavy -pl libraries -am package -Dtest=HeavyTest -Dsurefire.failIfNoSpecifiedTests=false
 * </pre>
 */
class HeavyTest {
  @Test
  void everyScenarioIsRight() {
    Run run = Report.play(Report.newestJdk(), "heavy");
    Report.print(run);
    assertThat(run.results()).isNotEmpty().flatMap(Result::faults).isEmpty();
    assertThat(run.process().err()).doesNotContain("Ambit");
  }
}
