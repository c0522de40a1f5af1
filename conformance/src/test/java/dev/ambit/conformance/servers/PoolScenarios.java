package dev.ambit.conformance.servers;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario;
import dev.ambit.conformance.harness.Stage;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** What every library's executor must do. */
final class PoolScenarios {
  /** Makes an executor with one thread, and has the stage stop it. */
  @FunctionalInterface
  interface Factory {
    Executor create(Stage stage) throws Exception;
  }

  private PoolScenarios() {}

  static void addTo(Catalogue.Scenarios scenarios, String name, Factory factory) {
    scenarios.add(
        name + ": execute",
        stage -> {
          Supplier<Executor> pool = stage.lazy(() -> factory.create(stage));
          return turn -> pool.get().execute(turn.wrap(turn.probe()));
        });
    scenarios.add(
        name + ": a queued task holds its operation",
        stage -> {
          Supplier<Executor> pool = stage.lazy(() -> factory.create(stage));
          return turn -> {
            turn.occupy(pool.get());
            pool.get().execute(turn.wrap(turn.heldProbe()));
          };
        });
    scenarios.add(
        name + ": one task object, queued by several operations",
        stage -> {
          Supplier<Executor> pool = stage.lazy(() -> factory.create(stage));
          Queue<Probe> inOrder = new ConcurrentLinkedQueue<>();
          Runnable shared = () -> inOrder.remove().run();
          Scenario.Script submit =
              turn -> {
                inOrder.add(turn.probe());
                pool.get().execute(turn.wrap(shared));
              };
          return turn -> {
            turn.occupy(pool.get());
            submit.play(turn);
            turn.asOther(submit);
            submit.play(turn);
          };
        });
  }
}
