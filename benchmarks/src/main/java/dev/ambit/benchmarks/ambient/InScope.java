package dev.ambit.benchmarks.ambient;

import dev.ambit.Scope;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Keeps the benchmark's thread in a new scope during each iteration. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
public class InScope {
  private Scope.@Nullable Entry entry;

  @Setup(Level.Iteration)
  public void enter() {
    if (!Scope.isAgentActive()) {
      throw new IllegalStateException("Run this benchmark with -javaagent:ambit-agent.jar");
    }
    entry = new Scope().enter();
    prepare();
  }

  /** Runs inside the scope. */
  void prepare() {}

  @TearDown(Level.Iteration)
  public void leave() {
    if (entry != null) {
      entry.close();
    }
  }
}
