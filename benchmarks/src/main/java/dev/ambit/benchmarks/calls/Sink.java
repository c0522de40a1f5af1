package dev.ambit.benchmarks.calls;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the JIT compiler from removing the work that is measured. */
public final class Sink {
  /** The JVM options without which these methods are merely empty. */
  public static final List<String> OPTIONS =
      List.of(
          "-XX:+UnlockExperimentalVMOptions",
          "-XX:CompileCommand=quiet",
          "-XX:CompileCommand=blackhole," + Sink.class.getName() + "::consume",
          "-XX:CompileCommand=dontinline," + Sink.class.getName() + "::opaque");

  private Sink() {}

  /** The compiler must compute the value, and allocate it, but emits no call. */
  static void consume(@Nullable Object value) {}

  /** A real call, so the compiler cannot see that nothing needs the context. */
  static void opaque() {}
}
