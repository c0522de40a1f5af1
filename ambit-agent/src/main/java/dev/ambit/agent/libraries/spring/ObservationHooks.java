package dev.ambit.agent.libraries.spring;

import dev.ambit.agent.rules.Table;

/**
 * Micrometer's current observation, which the Spring Boot starter keeps beside the current span.
 * Left on the thread, it would be the parent of another request's stage that the thread completes.
 */
public final class ObservationHooks extends Table {
  public ObservationHooks() {
    SpringHolderHooks.replaceThreadLocals(
        in("io/micrometer/observation/SimpleObservationRegistry"));
  }
}
