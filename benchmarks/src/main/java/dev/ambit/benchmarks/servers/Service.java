package dev.ambit.benchmarks.servers;

import dev.ambit.benchmarks.Orders;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.MDC;

/** What every server's handler does: it sets a log tag, and answers with a pooled task's result. */
public final class Service {
  /** The body of each response. */
  public static final String ANSWER = "<done>";

  static final boolean WITH_AMBIT = System.getProperty("carrier") != null;
  static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();

  private static final ExecutorService POOL = Executors.newFixedThreadPool(2);

  private Service() {}

  static String answer() throws InterruptedException, ExecutionException {
    MDC.put("user", "ann");
    return POOL.submit(Service::task).get();
  }

  static CompletableFuture<String> answerLater() {
    MDC.put("user", "ann");
    return CompletableFuture.supplyAsync(Service::task, POOL);
  }

  private static String task() {
    if (MDC.get("user") == null && WITH_AMBIT) {
      System.exit(Orders.LOST);
    }
    return ANSWER;
  }

  /** Announces the port, and answers each order with the JVM's counters. */
  static void serve(int port) throws Exception {
    Orders.serve(
        new long[] {port},
        () -> new long[] {Orders.cpuNanos(), Orders.allocatedBytes(), Orders.compilingMillis()});
  }
}
