package dev.ambit.benchmarks.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.Ambient;
import dev.ambit.Operation;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import org.slf4j.MDC;

/** Single calls on one thread. */
final class Calls {
  private static final ThreadLocal<String> THREAD_LOCAL = new ThreadLocal<>();
  private static int writes;

  private Calls() {}

  /** Apart, so that a JVM without Ambit does not load them. */
  private static final class Variables {
    static final TaskLocal<String> OWN = new TaskLocal<>();
    static final ScopeLocal<AutoCloseable> SERVICE = ScopeLocal.closing(() -> () -> {});
  }

  static Workload read() {
    return Workload.of(() -> Carrier.CHOSEN.read());
  }

  /** Returns the bound task, since a real one outlives the call and must be allocated. */
  static Workload bind() {
    return Workload.of(
        () -> {
          Runnable bound = Carrier.CHOSEN.bind(Sink::opaque);
          bound.run();
          return bound;
        });
  }

  static Workload create() {
    return Workload.outsideContext(() -> Carrier.CHOSEN.runInNew(Carrier.VALUE, Sink::opaque));
  }

  static Workload operation() {
    return Workload.outsideContext(
        () -> {
          try (Operation operation = Operation.start("benchmark")) {
            operation.scope().run(Variables.SERVICE::get);
          }
        });
  }

  static Workload mdcPut() {
    return Workload.ofEffect(() -> MDC.put("span", changingValue()))
        .after(() -> List.of("user", "trace", "span").forEach(tag -> MDC.put(tag, tag)));
  }

  static Workload taskLocalSet() {
    return Workload.ofEffect(() -> Variables.OWN.set(changingValue()));
  }

  static Workload threadLocalSet() {
    return Workload.ofEffect(() -> THREAD_LOCAL.set(changingValue()));
  }

  static Workload locale() {
    return Workload.of(Locale::getDefault).after(() -> Locale.setDefault(Locale.GERMANY));
  }

  static Workload println() {
    return Workload.ofEffect(() -> System.out.println("A line, as a program might print it"))
        .after(Calls::discardOutput);
  }

  static Workload isolatedPrintln() {
    return println()
        .after(
            () -> {
              Ambient.isolate();
              discardOutput();
            });
  }

  private static void discardOutput() {
    System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
  }

  private static String changingValue() {
    return (writes++ & 1) == 0 ? "even" : "odd";
  }
}
