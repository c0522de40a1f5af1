package dev.ambit.benchmarks.everyday;

import dev.ambit.Operation;
import dev.ambit.Registration;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Writes, operations and listeners. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
public class CoreBenchmark {
  private static final ScopeLocal<String> SHARED = new ScopeLocal<>();
  private static final TaskLocal<String> OWN = new TaskLocal<>();
  private static final ScopeLocal<AutoCloseable> SERVICE = ScopeLocal.closing(() -> () -> {});

  private final Scope scope = new Scope();

  /** One listener, which does nothing. */
  @State(org.openjdk.jmh.annotations.Scope.Thread)
  public static class Listening {
    private final Registration registration = Scope.onChange((entered, left) -> {});

    @TearDown
    public void stop() {
      registration.close();
    }
  }

  @Benchmark
  public void setScopeLocal(InRequest request) {
    SHARED.set("value");
  }

  @Benchmark
  public void setTaskLocal(InRequest request) {
    OWN.set("value");
  }

  @Benchmark
  public void operationWithOneService() {
    try (Operation operation = Operation.start("benchmark")) {
      operation.scope().run(SERVICE::get);
    }
  }

  @Benchmark
  public @Nullable String run() {
    return scope.<@Nullable String, RuntimeException>call(SHARED::get);
  }

  @Benchmark
  public @Nullable String runWithListener(Listening listening) {
    return run();
  }
}
