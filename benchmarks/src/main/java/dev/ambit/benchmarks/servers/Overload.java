package dev.ambit.benchmarks.servers;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ambit.Scope;
import dev.ambit.web.ScopeFilter;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/**
 * Offers a Jetty server twice what it can serve, and counts the answers that reach a client in
 * time, with and without {@link ScopeFilter#ABORT_ABANDONED}. Nothing else differs. The argument is
 * the number of seconds for each of the four runs.
 *
 * <p>Each request queues eight tasks that wait 5 ms, on four threads, as for a database with four
 * connections. So the pool limits the server, and the machine does not.
 */
@SuppressWarnings("serial")
public final class Overload extends HttpServlet {
  private static final int TASKS = 8;
  private static final int TASK_MILLIS = 5;
  private static final int THREADS = 4;
  private static final int CAPACITY = THREADS * 1_000 / (TASKS * TASK_MILLIS);

  /** Each client waits for between the least and the most, and then hangs up. */
  private record Patience(String name, int leastMillis, int mostMillis, int serverMillis) {}

  private final ExecutorService pool = Executors.newFixedThreadPool(THREADS);
  private final Patience patience;

  private Overload(Patience patience) {
    this.patience = patience;
  }

  public static void main(String[] arguments) throws Exception {
    if (!Scope.isAgentActive() || arguments.length != 1) {
      throw new IllegalArgumentException(
          "Run this with the agent, and give it a number of seconds");
    }
    int seconds = Integer.parseInt(arguments[0]);
    Patience mixed = new Patience("0.5 to 2 s", 500, 2_000, 2_000);
    new Overload(mixed).run(true, 1);
    System.out.printf("Capacity %d/s, offered %d/s, for %d s%n", CAPACITY, 2 * CAPACITY, seconds);
    System.out.println("| Clients wait | Useful answers/s without abort | With abort | Ratio |");
    System.out.println("|---|--:|--:|--:|");
    for (Patience patience : new Patience[] {mixed, new Patience("1 s each", 1_000, 1_000, 950)}) {
      double without = new Overload(patience).run(false, seconds);
      double with = new Overload(patience).run(true, seconds);
      System.out.printf(
          Locale.ROOT,
          "| %s | %.1f | %.1f | %.1f |%n",
          patience.name,
          without,
          with,
          with / without);
    }
  }

  private double run(boolean aborts, int seconds) throws Exception {
    Server server = new Server();
    ServerConnector connector = new ServerConnector(server, 1, 1);
    connector.setHost("127.0.0.1");
    connector.setAcceptQueueSize(1_024);
    server.addConnector(connector);
    ServletContextHandler context = new ServletContextHandler();
    context.setInitParameter(ScopeFilter.ABORT_ABANDONED, Boolean.toString(aborts));
    context
        .addFilter(ScopeFilter.class, "/*", EnumSet.allOf(DispatcherType.class))
        .setAsyncSupported(true);
    context.addServlet(this, "/*").setAsyncSupported(true);
    server.setHandler(context);
    server.start();
    try {
      return (double) offerLoad(connector.getLocalPort(), seconds) / seconds;
    } finally {
      pool.shutdownNow();
      server.stop();
    }
  }

  /** Clients arrive at random, however the server is doing. Each run has the same ones. */
  private int offerLoad(int port, int seconds) throws InterruptedException {
    SplittableRandom random = new SplittableRandom(1);
    AtomicInteger useful = new AtomicInteger();
    ExecutorService clients = Executors.newCachedThreadPool();
    long start = System.nanoTime();
    for (double due = 0; due < seconds; due += random.nextExponential() / (2 * CAPACITY)) {
      for (long wait;
          (wait = start + (long) (due * SECONDS.toNanos(1)) - System.nanoTime()) > 0; ) {
        LockSupport.parkNanos(wait);
      }
      int millis = random.nextInt(patience.leastMillis, patience.mostMillis + 1);
      clients.execute(() -> useful.addAndGet(isAnswered(port, millis) ? 1 : 0));
    }
    clients.shutdown();
    if (!clients.awaitTermination(1, MINUTES)) {
      throw new IllegalStateException("Some clients never finished");
    }
    return useful.get();
  }

  private static boolean isAnswered(int port, int withinMillis) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(withinMillis);
      socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(US_ASCII));
      return new String(socket.getInputStream().readNBytes(12), US_ASCII).equals("HTTP/1.1 200");
    } catch (SocketTimeoutException tooLate) {
      return false;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response) {
    AsyncContext async = request.startAsync();
    async.setTimeout(patience.serverMillis);
    CompletableFuture<?>[] parts = new CompletableFuture<?>[TASKS];
    Arrays.setAll(parts, part -> CompletableFuture.runAsync(Overload::query, pool));
    // After a timeout this throws, and the future that it fails is of no more use.
    var unused = CompletableFuture.allOf(parts).thenRun(async::complete);
  }

  private static void query() {
    try {
      Thread.sleep(TASK_MILLIS);
    } catch (InterruptedException aborted) {
      throw new CancellationException();
    }
  }
}
