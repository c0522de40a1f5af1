package dev.ambit.opentelemetry;

import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.ContextStorageProvider;

/**
 * Gives OpenTelemetry a storage that follows hand-offs. It is public for {@link
 * java.util.ServiceLoader} only.
 *
 * <p>The OpenTelemetry agent puts its own storage in front of any provider's, so beside that agent
 * this one is never written to, and the agent owns the trace context.
 */
public final class TaskContextStorageProvider implements ContextStorageProvider {
  /** For {@link java.util.ServiceLoader}. */
  public TaskContextStorageProvider() {}

  @Override
  public ContextStorage get() {
    return new TaskContextStorage();
  }
}
