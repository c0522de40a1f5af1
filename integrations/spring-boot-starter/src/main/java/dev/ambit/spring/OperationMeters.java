package dev.ambit.spring;

import dev.ambit.Diagnostics;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;

/** Counts the JVM's operations. A reading takes constant time, and the meters have no tags. */
final class OperationMeters implements MeterBinder {
  @Override
  public void bindTo(MeterRegistry registry) {
    FunctionCounter.builder(
            "ambit.operations.started", this, meters -> (double) Diagnostics.startedCount())
        .description("Operations that have started")
        .register(registry);
    FunctionCounter.builder(
            "ambit.operations.ended", this, meters -> (double) Diagnostics.endedCount())
        .description("Operations that have ended and closed their services")
        .register(registry);
    Gauge.builder("ambit.operations.live", OperationMeters::live)
        .description("Operations that have started and not ended")
        .register(registry);
  }

  private static long live() {
    long ended = Diagnostics.endedCount();
    return Diagnostics.startedCount() - ended;
  }
}
