package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;

import dev.ambit.agent.weave.Table;

/**
 * Micrometer's current observation, which the Spring Boot starter keeps beside the current span.
 * Left on the thread, it would be the parent of another request's stage that the thread completes.
 */
public final class ObservationHooks extends Table {
  public ObservationHooks() {
    in("io/micrometer/observation/SimpleObservationRegistry")
        .methodIfPresent("<clinit>")
        .afterCall("ThreadLocal.<init>", call(SpringStarter.class, "storage", RESULT).into(RESULT));
  }
}
