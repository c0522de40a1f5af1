package dev.ambit.conformance.peers;

import dev.ambit.conformance.reactive.ReactorCatalogue;
import io.micrometer.context.ContextExecutorService;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextScheduledExecutorService;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Hooks;

/** Micrometer's context-propagation, with Reactor's automatic propagation switched on. */
public class MicrometerSubject extends ThreadLocalSubject
    implements ReactorCatalogue.CapturesContext {
  private static final ThreadLocal<@Nullable Identity> VARIABLE = new ThreadLocal<>();

  public MicrometerSubject() {
    super(VARIABLE);
    ContextRegistry.getInstance().registerThreadLocalAccessor("operation", VARIABLE);
    Hooks.enableAutomaticContextPropagation();
  }

  /** With tasks, functions and executors wrapped by hand too. */
  public static final class Wrapping extends MicrometerSubject {
    private final ContextSnapshotFactory snapshots =
        ContextSnapshotFactory.builder().clearMissing(true).build();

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

    /** A snapshot has no wrapper for a function, so this sets its values around the call. */
    @Override
    public <T, R> Function<T, R> wrapFunction(Function<T, R> function) {
      ContextSnapshot snapshot = snapshots.captureAll();
      return argument -> {
        try (ContextSnapshot.Scope unused = snapshot.setThreadLocals()) {
          return function.apply(argument);
        }
      };
    }
  }
}
