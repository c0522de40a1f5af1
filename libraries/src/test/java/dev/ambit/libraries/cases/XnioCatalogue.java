package dev.ambit.libraries.cases;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.xnio.OptionMap;
import org.xnio.Options;
import org.xnio.Xnio;
import org.xnio.XnioWorker;

/** XNIO's worker and its I/O threads. */
public final class XnioCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    ExecutorScenarios.addTo(scenarios, "the worker", XnioCatalogue::worker);
    ExecutorScenarios.addTo(scenarios, "an I/O thread", stage -> worker(stage).getIoThread());
    scenarios.add(
        "an I/O thread's timer",
        stage -> {
          Witness witness = new Witness(stage);
          Supplier<XnioWorker> worker = stage.lazy(() -> worker(stage));
          return witness.oneByOne(
              message ->
                  worker
                      .get()
                      .getIoThread()
                      .executeAfter(() -> witness.see(message), 1, TimeUnit.MILLISECONDS));
        });
  }

  private static XnioWorker worker(Stage stage) throws IOException {
    XnioWorker worker =
        Xnio.getInstance()
            .createWorker(
                OptionMap.builder()
                    .set(Options.WORKER_IO_THREADS, 1)
                    .set(Options.WORKER_TASK_CORE_THREADS, 1)
                    .set(Options.WORKER_TASK_MAX_THREADS, 1)
                    .getMap());
    stage.atEnd(worker::shutdownNow);
    return worker;
  }
}
