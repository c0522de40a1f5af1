package dev.ambit.libraries.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Witness;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jboss.threads.EnhancedQueueExecutor;

/** JBoss Threads, the pool of Quarkus and WildFly. */
public final class JbossThreadsCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    ExecutorScenarios.addTo(scenarios, "the pool", JbossThreadsCatalogue::pool);
    scenarios.add(
        "submit",
        stage -> {
          Supplier<EnhancedQueueExecutor> pool = stage.lazy(() -> pool(stage));
          return turn -> {
            Probe probe = turn.probe();
            assertThat(Waits.await(pool.get().submit(() -> probe.pass(7)))).isEqualTo(7);
          };
        });
    scenarios.add(
        "schedule",
        stage -> {
          Witness witness = new Witness(stage);
          Supplier<EnhancedQueueExecutor> pool = stage.lazy(() -> pool(stage));
          return witness.oneByOne(
              message ->
                  stage.keep(
                      pool.get().schedule(() -> witness.see(message), 1, TimeUnit.MILLISECONDS)));
        });
  }

  private static EnhancedQueueExecutor pool(Stage stage) {
    EnhancedQueueExecutor pool =
        new EnhancedQueueExecutor.Builder()
            .setCorePoolSize(1)
            .setMaximumPoolSize(1)
            .setRegisterMBean(false)
            .build();
    stage.atEnd(pool::shutdownNow);
    return pool;
  }
}
