package dev.ambit.benchmarks.calls;

import com.alibaba.ttl.TransmittableThreadLocal;
import com.alibaba.ttl.TtlRunnable;
import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshotFactory;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;

/** Ambit and its peers, each used as its own documentation advises. */
final class Carriers {
  private Carriers() {}

  static Carrier named(String name) {
    return switch (name) {
      case "None" -> new None();
      case "ScopeLocal" -> new ScopeLocals();
      case "Operation" -> new Operations();
      case "TaskLocal" -> new TaskLocals();
      case "ThreadLocal" -> new ThreadLocals();
      case "gRPC" -> new Grpc();
      case "OpenTelemetry" -> new OpenTelemetry();
      case "TTL" -> new Ttl();
      case "Micrometer" -> new Micrometer();
      default -> throw new IllegalArgumentException("No carrier is called " + name);
    };
  }

  private static <T> List<T> variables(IntFunction<T> maker) {
    return IntStream.range(0, Carrier.VALUES).mapToObj(maker).toList();
  }

  private static Runnable setAll(List<? extends ThreadLocal<Object>> variables, Object value) {
    for (ThreadLocal<Object> variable : variables) {
      variable.set(value);
    }
    return () -> variables.forEach(ThreadLocal::remove);
  }

  static final class None implements Carrier {
    @Override
    public Runnable install(Object value) {
      return () -> {};
    }

    @Override
    public @Nullable Object read() {
      return null;
    }
  }

  private abstract static class Ambit implements Carrier {
    abstract void setAll(Object value);

    @Override
    public Runnable install(Object value) {
      Scope.Entry entry = new Scope().enter();
      setAll(value);
      return entry::close;
    }

    @Override
    public void runInNew(Object value, Runnable task) {
      new Scope().run(() -> setAndRun(value, task));
    }

    final void setAndRun(Object value, Runnable task) {
      setAll(value);
      task.run();
    }

    @Override
    public Runnable bind(Runnable task) {
      return Scope.getCurrent().bind(task);
    }
  }

  private static class ScopeLocals extends Ambit {
    private static final List<ScopeLocal<Object>> ALL = variables(i -> new ScopeLocal<>());
    private static final ScopeLocal<Object> ONE = ALL.get(READ);

    @Override
    void setAll(Object value) {
      for (ScopeLocal<Object> variable : ALL) {
        variable.set(value);
      }
    }

    @Override
    public @Nullable Object read() {
      return ONE.get();
    }
  }

  private static final class Operations extends ScopeLocals {
    @Override
    public Runnable install(Object value) {
      Operation operation = Operation.start("benchmark");
      Scope.Entry entry = operation.scope().enter();
      setAll(value);
      return () -> {
        entry.close();
        operation.close();
      };
    }

    @Override
    public void runInNew(Object value, Runnable task) {
      try (Operation operation = Operation.start("benchmark")) {
        operation.scope().run(() -> setAndRun(value, task));
      }
    }
  }

  private static final class TaskLocals extends Ambit {
    private static final List<TaskLocal<Object>> ALL = variables(i -> new TaskLocal<>());
    private static final TaskLocal<Object> ONE = ALL.get(READ);

    @Override
    void setAll(Object value) {
      for (TaskLocal<Object> variable : ALL) {
        variable.set(value);
      }
    }

    @Override
    public @Nullable Object read() {
      return ONE.get();
    }
  }

  private static final class ThreadLocals implements Carrier {
    private static final List<ThreadLocal<Object>> ALL = variables(i -> new ThreadLocal<>());
    private static final ThreadLocal<Object> ONE = ALL.get(READ);

    @Override
    public Runnable install(Object value) {
      return setAll(ALL, value);
    }

    @Override
    public @Nullable Object read() {
      return ONE.get();
    }
  }

  private static final class Grpc implements Carrier {
    private static final List<io.grpc.Context.Key<Object>> ALL =
        variables(i -> io.grpc.Context.key("key" + i));
    private static final io.grpc.Context.Key<Object> ONE = ALL.get(READ);

    private static io.grpc.Context create(Object value) {
      io.grpc.Context context = io.grpc.Context.current();
      if (VALUES == 4) {
        return context.withValues(
            ALL.get(0), value, ALL.get(1), value, ALL.get(2), value, ALL.get(3), value);
      }
      for (io.grpc.Context.Key<Object> key : ALL) {
        context = context.withValue(key, value);
      }
      return context;
    }

    @Override
    public Runnable install(Object value) {
      io.grpc.Context context = create(value);
      io.grpc.Context previous = context.attach();
      return () -> context.detach(previous);
    }

    @Override
    public void runInNew(Object value, Runnable task) {
      create(value).run(task);
    }

    @Override
    public @Nullable Object read() {
      return ONE.get();
    }

    @Override
    public Runnable bind(Runnable task) {
      return io.grpc.Context.current().wrap(task);
    }
  }

  private static final class OpenTelemetry implements Carrier {
    private static final List<ContextKey<Object>> ALL = variables(i -> ContextKey.named("key" + i));
    private static final ContextKey<Object> ONE = ALL.get(READ);

    private static Context create(Object value) {
      Context context = Context.current();
      for (ContextKey<Object> key : ALL) {
        context = context.with(key, value);
      }
      return context;
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // By the caller, through the result.
    public Runnable install(Object value) {
      return create(value).makeCurrent()::close;
    }

    @Override
    public void runInNew(Object value, Runnable task) {
      try (io.opentelemetry.context.Scope unused = create(value).makeCurrent()) {
        task.run();
      }
    }

    @Override
    public @Nullable Object read() {
      return Context.current().get(ONE);
    }

    @Override
    public Runnable bind(Runnable task) {
      return Context.current().wrap(task);
    }
  }

  private static final class Ttl implements Carrier {
    private static final List<TransmittableThreadLocal<Object>> ALL =
        variables(i -> new TransmittableThreadLocal<>());
    private static final TransmittableThreadLocal<Object> ONE = ALL.get(READ);

    @Override
    public Runnable install(Object value) {
      return setAll(ALL, value);
    }

    @Override
    public @Nullable Object read() {
      return ONE.get();
    }

    @Override
    public Runnable bind(Runnable task) {
      return TtlRunnable.get(task);
    }
  }

  private static final class Micrometer implements Carrier {
    private static final List<ThreadLocal<Object>> ALL = variables(i -> new ThreadLocal<>());
    private static final ContextSnapshotFactory SNAPSHOTS = snapshots();

    private static ContextSnapshotFactory snapshots() {
      Hooks.enableAutomaticContextPropagation();
      ContextRegistry registry = ContextRegistry.getInstance();
      for (int i = 0; i < VALUES; i++) {
        registry.registerThreadLocalAccessor("key" + i, ALL.get(i));
      }
      return ContextSnapshotFactory.builder().contextRegistry(registry).build();
    }

    @Override
    public Runnable install(Object value) {
      return setAll(ALL, value);
    }

    @Override
    public @Nullable Object read() {
      return ALL.get(READ).get();
    }

    @Override
    public Runnable bind(Runnable task) {
      return SNAPSHOTS.captureAll().wrap(task);
    }

    @Override
    public <T> Mono<T> follow(Mono<T> chain) {
      return chain.contextCapture();
    }

    @Override
    public <T> Flux<T> follow(Flux<T> chain) {
      return chain.contextCapture();
    }
  }
}
