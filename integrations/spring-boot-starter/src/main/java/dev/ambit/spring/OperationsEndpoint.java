package dev.ambit.spring;

import dev.ambit.Diagnostics;
import dev.ambit.Diagnostics.LiveOperation;
import java.util.List;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Actuator's {@code operations} endpoint. */
@Endpoint(id = "operations")
final class OperationsEndpoint {
  /** Describes the operations that have not ended, oldest first. */
  @ReadOperation
  Report operations() {
    return new Report(Diagnostics.liveOperations().stream().map(Entry::new).toList());
  }

  /** The body of the response. */
  record Report(List<Entry> operations) implements OperationResponseBody {}

  /** One operation; see {@link LiveOperation}. */
  record Entry(
      String name,
      long ageMillis,
      String state,
      boolean cancelled,
      List<String> threads,
      String holders,
      Map<String, String> tags) {
    Entry(LiveOperation live) {
      this(
          live.name(),
          live.age().toMillis(),
          live.state().name(),
          live.cancelled(),
          live.threads().stream()
              .map(thread -> thread.getName().isEmpty() ? thread.toString() : thread.getName())
              .toList(),
          live.holders(),
          live.tags());
    }
  }
}
