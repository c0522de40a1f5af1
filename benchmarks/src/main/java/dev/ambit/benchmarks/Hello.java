package dev.ambit.benchmarks;

import com.alibaba.ttl.TransmittableThreadLocal;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Sets a value, reads it in one pooled task, and exits. It is timed from launch to exit. */
public final class Hello {
  private static final String VALUE = "value";

  private Hello() {}

  public static void main(String[] arguments) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(1);
    Callable<?> read =
        switch (System.getProperty("carrier", "None")) {
          case "None" -> () -> VALUE;
          case "TTL" -> WithTtl.set();
          default -> WithAmbit.set();
        };
    System.exit(VALUE.equals(pool.submit(read).get()) ? 0 : 1);
  }

  private static final class WithAmbit {
    static Callable<?> set() {
      ScopeLocal<String> variable = new ScopeLocal<>();
      var unused = new Scope().enter();
      variable.set(VALUE);
      return variable::get;
    }
  }

  private static final class WithTtl {
    @SuppressWarnings("ThreadLocalUsage") // The program makes only one.
    static Callable<?> set() {
      ThreadLocal<String> variable = new TransmittableThreadLocal<>();
      variable.set(VALUE);
      return variable::get;
    }
  }
}
