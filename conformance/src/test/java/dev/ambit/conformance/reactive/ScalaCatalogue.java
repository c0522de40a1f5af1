package dev.ambit.conformance.reactive;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;
import scala.concurrent.ExecutionContext;
import scala.concurrent.Future;
import scala.concurrent.Promise;

/** Scala's futures. */
public final class ScalaCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    Map<String, Function<Stage, ExecutionContext>> contexts = new TreeMap<>();
    contexts.put("the global context", stage -> ExecutionContext.global());
    contexts.put("the parasitic context", stage -> ExecutionContext.parasitic$.MODULE$);
    contexts.put("an executor", stage -> ExecutionContext.fromExecutor(pool(stage)));
    contexts.forEach((name, context) -> addFor(scenarios, name, context));
    scenarios.add(
        "a queued callback holds its own operation",
        stage -> {
          Executor pool = pool(stage);
          ExecutionContext context = ExecutionContext.fromExecutor(pool);
          return turn -> {
            turn.occupy(pool);
            Promise<Integer> promise = stage.keep(Promise.apply());
            stage.keep(promise.future().map(turn.heldCallback()::pass, context));
            turn.asOther(other -> promise.success(1));
          };
        });
  }

  private static void addFor(
      Scenarios scenarios, String name, Function<Stage, ExecutionContext> factory) {
    scenarios.add(
        "a future and its stages on " + name,
        stage -> {
          ExecutionContext context = factory.apply(stage);
          return turn -> {
            WrappedProbe probe = turn.callback(2);
            stage.keep(Future.apply(() -> probe.pass(1), context).map(probe::pass, context));
          };
        });
    scenarios.add(
        "a promise that another operation completes, on " + name,
        stage -> {
          ExecutionContext context = factory.apply(stage);
          return turn -> {
            Promise<Integer> promise = stage.keep(Promise.apply());
            WrappedProbe probe = turn.callback(2);
            stage.keep(promise.future().map(probe::pass, context).map(probe::pass, context));
            turn.asOther(
                other -> stage.keep(promise.future().map(other.callback()::pass, context)));
            turn.asOther(other -> promise.success(1));
          };
        });
  }

  private static Executor pool(Stage stage) {
    return stage.executor(Executors.newSingleThreadExecutor());
  }
}
