package dev.ambit.benchmarks.everyday;

import ch.qos.logback.classic.util.LogbackMDCAdapter;
import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.web.RequestInput;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.slf4j.MDC;

/** Keeps a benchmark's thread inside an operation that has input and three log tags. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
public class InRequest {
  final LogbackMDCAdapter logbacksOwn = new LogbackMDCAdapter();
  private Runnable leave = () -> {};

  @Setup(Level.Iteration)
  public void enter() {
    Operation operation = Operation.start("benchmark");
    Scope.Entry entry = operation.scope().enter();
    leave =
        () -> {
          entry.close();
          operation.close();
        };
    RequestInput.setCurrent(RequestInput.builder().query(Map.of("page", List.of("2"))).build());
    for (String tag : List.of("user", "trace", "span")) {
      MDC.put(tag, tag);
      logbacksOwn.put(tag, tag);
    }
  }

  @TearDown(Level.Iteration)
  public void leave() {
    leave.run();
  }
}
