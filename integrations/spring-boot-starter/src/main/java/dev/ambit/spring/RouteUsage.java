package dev.ambit.spring;

import dev.ambit.Operation;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.HttpMethod;
import org.springframework.util.function.SingletonSupplier;

/** Publishes what each request used. A client cannot make up a tag's value, so they are few. */
final class RouteUsage {
  private static final String UNKNOWN = "UNKNOWN";

  /** Asked late, since filters are made before the registry is configured. */
  private final SingletonSupplier<MeterRegistry> registry;

  RouteUsage(ObjectProvider<MeterRegistry> registries) {
    registry = SingletonSupplier.of(registries::getIfUnique);
  }

  /**
   * Records the current operation's usage at its end, when its background work is done too.
   *
   * @param route then gives the pattern that the request matched, or null
   */
  void recordAtEnd(String method, Supplier<@Nullable Object> route) {
    Operation.getCurrent()
        .ifPresent(
            operation ->
                operation
                    .whenEnded()
                    .thenRun(() -> record(operation.usage(), method, route.get())));
  }

  private void record(Operation.Usage usage, String method, @Nullable Object route) {
    MeterRegistry meters = registry.get();
    if (meters == null) {
      return;
    }
    boolean standard = Arrays.asList(HttpMethod.values()).contains(HttpMethod.valueOf(method));
    Tags tags =
        Tags.of(
            "method",
            standard ? method : UNKNOWN,
            "uri",
            route == null ? UNKNOWN : route.toString());
    meters.timer("ambit.requests.cpu", tags).record(usage.cpuTime());
    meters.timer("ambit.requests.queued", tags).record(usage.queuedTime());
    meters.summary("ambit.requests.tasks", tags).record((double) usage.tasks());
    DistributionSummary.builder("ambit.requests.allocated")
        .baseUnit("bytes")
        .tags(tags)
        .register(meters)
        .record((double) usage.allocatedBytes());
  }
}
