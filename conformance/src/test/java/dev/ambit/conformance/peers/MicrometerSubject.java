package dev.ambit.conformance.peers;

import dev.ambit.conformance.reactive.ReactorCatalogue;
import io.micrometer.context.ContextExecutorService;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextScheduledExecutorService;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Hooks;

/** Micrometer's context-propagation, with Reactor's automatic propagation switched on. */
public final class MicrometerSubject extends ThreadLocalSubject
    implements ReactorCatalogue.CapturesContext {
  private static final ThreadLocal<@Nullable Identity> VARIABLE = new ThreadLocal<>();

  private final ContextSnapshotFactory snapshots =
      ContextSnapshotFactory.builder().clearMissing(true).build();

  public MicrometerSubject() {
    super(VARIABLE);
    ContextRegistry.getInstance().registerThreadLocalAccessor("operation", VARIABLE);
    Hooks.enableAutomaticContextPropagation();
  }

  @Override
  public ExecutorService wrap(ExecutorService executor) {
    return ContextExecutorService.wrap(executor, snapshots);
  }

  @Override
  public ScheduledExecutorService wrap(ScheduledExecutorService scheduler) {
    return ContextScheduledExecutorService.wrap(scheduler, snapshots);
  }

  @Override
  public Runnable wrap(Runnable task) {
    return snapshots.captureAll().wrap(task);
  }
}
