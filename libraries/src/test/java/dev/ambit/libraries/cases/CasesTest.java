package dev.ambit.libraries.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.AmbitScopes;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Outcome;
import dev.ambit.conformance.harness.Result;
import dev.ambit.conformance.harness.Run;
import dev.ambit.libraries.Report;
import dev.ambit.testing.Jdk;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Plays this package's catalogues on the newest JDK. */
class CasesTest {
  private final Jdk jdk = Report.newestJdk();

  @TestFactory
  Stream<DynamicTest> underTheAgent() {
    Run run = Report.play(jdk, "cases");
    return Stream.concat(
        run.results().stream().map(CasesTest::isRight),
        Stream.of(
            DynamicTest.dynamicTest("the JVM ends quietly", run.process()::requireQuietSuccess)));
  }

  private static DynamicTest isRight(Result result) {
    String name = result.catalogue() + ": " + result.scenario();
    return DynamicTest.dynamicTest(name, () -> assertThat(result.faults()).as(name).isEmpty());
  }

  @Test
  void tasksLoseTheirScopeWithoutTheAgent() {
    List<Catalogue> control = List.of(new JbossThreadsCatalogue());
    Run run = Run.of(Run.jvmFor(jdk, control), List.of(AmbitScopes.class), control);
    run.process().requireQuietSuccess();
    if (System.getProperty("scenario") == null) {
      assertThat(run.results()).extracting(Result::outcome).contains(Outcome.LOST);
    }
  }
}
