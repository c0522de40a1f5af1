package dev.ambit.benchmarks;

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

/** Ambit and its peers, each used as its own documentation advises. */
final class Carriers {
  private Carriers() {}

  static Carrier named(String name) {
    return switch (name) {
      case "None" -> new None();
      case "Wrapper" -> new Wrapper();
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

  private static class None implements Carrier {
    @Override
    public Runnable install(Object value) {
      return () -> {};
    }

    @Override
    public @Nullable Object read() {
      return null;
    }
  }

  /**
   * The floor for binding: a wrapper that swaps one field, with no thread to find and no checks.
   */
  private static final class Wrapper extends None {
    private static @Nullable Object current;

    private record Wrapped(Object context, Runnable task) implements Runnable {
      @Override
      public void run() {
        Object outer = current;
        current = context;
        try {
          task.run();
        } finally {
          current = outer;
        }
      }
    }

    @Override
    public Runnable bind(Runnable task) {
      return new Wrapped(this, task);
    }
  }

  private abstract static class Ambit implements Carrier {
    private Scope prepared = Scope.getRootScope();

    abstract void setAll(Object value);

    @Override
    public Runnable install(Object value) {
      Scope.Entry entry = new Scope().enter();
      setAll(value);
      return entry::close;
    }

    @Override
    public void runInNew(Object value, Runnable task) {
      new Scope().run(() -> runRequest(value, task));
    }

    @Override
    public final void runRequest(Object value, Runnable task) {
      setAll(value);
      task.run();
    }

    @Override
    public Runnable prepareBinding(Object value) {
      // A scope made inside the first starts with its task values.
      runInNew(value, () -> prepared = new Scope());
      prepared.run(() -> setAll(value));
      return () -> {};
    }

    @Override
    public Runnable bind(Runnable task) {
      return prepared.bind(task);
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
        operation.scope().run(() -> runRequest(value, task));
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

    private io.grpc.Context prepared = io.grpc.Context.ROOT;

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
    public Runnable prepareBinding(Object value) {
      prepared = create(value);
      return () -> {};
    }

    @Override
    public Runnable bind(Runnable task) {
      return prepared.wrap(task);
    }
  }

  private static final class OpenTelemetry implements Carrier {
    private static final List<ContextKey<Object>> ALL = variables(i -> ContextKey.named("key" + i));
    private static final ContextKey<Object> ONE = ALL.get(READ);

    private Context prepared = Context.root();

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
    public Runnable prepareBinding(Object value) {
      prepared = create(value);
      return () -> {};
    }

    @Override
    public Runnable bind(Runnable task) {
      return prepared.wrap(task);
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
      ContextRegistry registry = new ContextRegistry();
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
  }
}
