package dev.ambit.conformance.jdk;

import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One task object for many submitters. It must see each of them as often as that one submitted. */
final class SharedTask implements Runnable {
  private record Claim(String submitter, Probe probe) {}

  private final Stage stage;
  private final List<Claim> claims = new ArrayList<>();

  SharedTask(Stage stage) {
    this.stage = stage;
  }

  /** Expects one more run on behalf of a turn, and returns this task. */
  synchronized Runnable onceFor(Turn turn) {
    claims.add(new Claim(turn.name(), turn.probe()));
    return this;
  }

  @Override
  public synchronized void run() {
    stage.check(!claims.isEmpty(), "The shared task ran more often than it was submitted");
    String seen = Objects.toString(stage.subject().whoAmI(), "root");
    // With no claim of the operation seen, any other claim's probe reports the fault.
    claims.stream()
        .filter(claim -> claim.submitter.equals(seen))
        .findFirst()
        .or(() -> claims.stream().findFirst())
        .ifPresent(
            claim -> {
              claims.remove(claim);
              claim.probe.run();
            });
  }
}
