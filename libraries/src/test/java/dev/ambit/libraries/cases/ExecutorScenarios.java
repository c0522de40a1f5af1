package dev.ambit.libraries.cases;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** An executor with one thread, made inside an operation, runs each task as its submitter. */
final class ExecutorScenarios {
  /** Makes the executor, and has the stage stop it. */
  @FunctionalInterface
  interface Factory {
    Executor create(Stage stage) throws Exception;
  }

  private ExecutorScenarios() {}

  @SuppressWarnings("UnnecessaryMethodReference") // A lambda may be carried in another way.
  static void addTo(Catalogue.Scenarios scenarios, String name, Factory factory) {
    scenarios.add(
        name + " runs a task at once",
        stage -> {
          Supplier<Executor> executor = stage.lazy(() -> factory.create(stage));
          return turn -> {
            Probe probe = turn.probe();
            executor.get().execute(probe);
            probe.await();
            turn.asOther(other -> executor.get().execute(other.probe()::run));
          };
        });
    scenarios.add(
        name + " has several operations' tasks queued",
        stage -> {
          Supplier<Executor> executor = stage.lazy(() -> factory.create(stage));
          return turn -> {
            turn.occupy(executor.get());
            executor.get().execute(turn.heldProbe());
            turn.asOther(other -> executor.get().execute(other.heldProbe()));
            executor.get().execute(turn.heldProbe()::run);
          };
        });
  }
}
