package dev.ambit.benchmarks;

import dev.ambit.Scope;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Reading a value, binding a task and making a context. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
public class ContextBenchmark {
  private final Runnable task = ContextBenchmark::opaque;

  /** A context that tasks can be bound to. */
  @State(org.openjdk.jmh.annotations.Scope.Thread)
  public static class Prepared {
    private Runnable undo = () -> {};

    @Setup(Level.Iteration)
    public void prepare() {
      undo = Carrier.CHOSEN.prepareBinding(InContext.VALUE);
    }

    @TearDown(Level.Iteration)
    public void release() {
      undo.run();
    }
  }

  /** Not inlined, so that the compiler cannot see that nothing needs the context. */
  @CompilerControl(CompilerControl.Mode.DONT_INLINE)
  static void opaque() {}

  @Benchmark
  public @Nullable Object read(InContext context) {
    return Carrier.CHOSEN.read();
  }

  /** Returns the bound task, since a real one outlives the call and must be allocated. */
  @Benchmark
  public Runnable bindAndRun(Prepared context) {
    Runnable bound = Carrier.CHOSEN.bind(task);
    bound.run();
    return bound;
  }

  @Benchmark
  public void newContext() {
    Carrier.CHOSEN.runInNew(InContext.VALUE, task);
  }

  @Benchmark
  public Scope emptyScope() {
    return new Scope();
  }
}
