package dev.ambit.libraries.cases;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import io.vavr.concurrent.Promise;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Vavr's futures. Whoever completes a promise submits all its callbacks. */
public final class VavrCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a promise that another operation completes",
        stage -> {
          ExecutorService pool = stage.executor(Executors.newSingleThreadExecutor());
          return turn -> {
            Promise<String> promise = stage.keep(Promise.make(pool));
            Probe probe = turn.probe(2);
            stage.keep(promise.future().map(probe::pass).onSuccess(value -> probe.run()));
            turn.asOther(other -> promise.success("done"));
          };
        });
  }
}
