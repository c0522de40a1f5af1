package dev.ambit.conformance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Shows that the harness notices each kind of fault. */
public class HarnessTest {
  /** Each scenario is named after the outcome that it must get. */
  public static final class Faulty implements Catalogue {
    @Override
    public void addTo(Scenarios scenarios) {
      scenarios.add("OK", stage -> turn -> turn.probe().run());
      scenarios.add("LOST", stage -> turn -> turn.afterwards(turn.probe()::run));
      scenarios.add("WRONG", stage -> turn -> turn.asOther(other -> turn.probe().run()));
      scenarios.add("WRONG in the root", stage -> turn -> turn.rootProbe().run());
      scenarios.add("CHANGED by throwing", stage -> turn -> assertThat(turn.isRoot()).isFalse());
      scenarios.add("CHANGED by not running", stage -> turn -> turn.probe(2).run());
      scenarios.add(
          "CHANGED by ending early",
          stage -> turn -> turn.afterwards(Scope.getCurrent().bind(turn.heldProbe())::run));
      scenarios.add("RETAINED by a reference", stage -> turn -> stage.keep(Scope.getCurrent()));
      scenarios.add(
          "RETAINED by a hold",
          stage ->
              turn ->
                  Operation.getCurrent().ifPresent(it -> it.holdUntil(new CompletableFuture<>())));
    }
  }

  @Test
  void eachFaultGetsItsOutcome() {
    Jvm jvm = Jvm.on(Jdk.current()).options("-Dpatience=1");

    Run run = Run.of(jvm, List.of(AmbitOperations.class), List.of(new Faulty()));

    run.process().requireQuietSuccess();
    assertThat(run.results())
        .hasSize(9)
        .allSatisfy(result -> assertThat(result.scenario()).startsWith(result.outcome().name()));
  }
}
