package dev.ambit.conformance.misfit;

import dev.ambit.conformance.harness.Catalogue;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** Spring, through only the calls that every version from 5.3 has. */
public final class AnySpringCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a daemon thread for each task",
        stage -> {
          SimpleAsyncTaskExecutor executor = new SimpleAsyncTaskExecutor();
          executor.setDaemon(true);
          return turn -> executor.execute(turn.wrap(turn.heldProbe()));
        });
  }
}
