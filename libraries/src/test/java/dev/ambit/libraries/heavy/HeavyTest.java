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
    // The AWS SDK may log a cancelled call, with a stack that has one of the agent's frames.
    assertThat(run.process().err().lines().filter(line -> !line.startsWith("\tat ")))
        .noneMatch(line -> line.contains("Ambit"));
  }
}
