package dev.ambit.conformance.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import java.io.IOException;
import java.util.function.Supplier;

/** Child processes. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class ProcessCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "onExit of a process that another operation started and a third ends",
        stage -> {
          Supplier<Process> process = stage.lazy(() -> start(stage));
          stage.afterAllTurns(() -> stage.asOther(other -> process.get().destroy()));
          return turn -> {
            process.get().onExit().thenRun(turn.wrap(turn.probe()));
            process.get().toHandle().onExit().thenRun(turn.wrap(turn.probe()));
          };
        });
    scenarios.add(
        "a process that lives on does not keep its starter",
        stage -> turn -> assertThat(stage.keep(start(stage)).isAlive()).isTrue());
  }

  /** Starts a process that waits for its input. */
  private static Process start(Stage stage) throws IOException {
    Process process = new ProcessBuilder("sort").start();
    stage.atEnd(process::destroy);
    return process;
  }
}
