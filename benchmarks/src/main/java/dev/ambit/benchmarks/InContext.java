package dev.ambit.benchmarks;

import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Keeps the chosen carrier's context current on a benchmark's thread. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
public class InContext {
  static final Object VALUE = "value";

  private Runnable undo = () -> {};

  @Setup(Level.Iteration)
  public void enter() {
    undo = Carrier.CHOSEN.install(VALUE);
  }

  @TearDown(Level.Iteration)
  public void leave() {
    undo.run();
  }
}
