package dev.ambit.benchmarks.load;

import dev.ambit.benchmarks.Carrier;
import dev.ambit.benchmarks.Heap;
import dev.ambit.web.ScopeFilter;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.EnumSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * A Jetty server whose requests each make ten hand-offs and read their context after each. The
 * status says how that went. It prints its port, and stops when its standard input closes.
 */
@SuppressWarnings({"serial", "FutureReturnValueIgnored"})
public final class LoadServer extends HttpServlet {
  static final int RIGHT = 200;
  static final int LOST = 404;
  static final int WRONG = 409;
  private static final int HAND_OFFS = 10;
  private static final boolean FILTERED = Boolean.getBoolean("filter");

  private final ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(2);
  private final AtomicInteger held = new AtomicInteger();
  private final CompletableFuture<Long> heapWhileHeld = new CompletableFuture<>();

  private LoadServer() {
    pool.prestartAllCoreThreads();
  }

  public static void main(String[] arguments) throws Exception {
    Server server = new Server(new QueuedThreadPool(12));
    ServerConnector connector = new ServerConnector(server, 1, 1);
    connector.setHost("127.0.0.1");
    connector.setAcceptQueueSize(LoadClient.CONNECTIONS);
    connector.setIdleTimeout(0);
    server.addConnector(connector);
    ServletContextHandler context = new ServletContextHandler();
    if (FILTERED) {
      context
          .addFilter(ScopeFilter.class, "/*", EnumSet.allOf(DispatcherType.class))
          .setAsyncSupported(true);
    }
    context.addServlet(new LoadServer(), "/*").setAsyncSupported(true);
    server.setHandler(context);
    server.start();
    System.out.println(connector.getLocalPort());
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String path = request.getRequestURI();
    if (path.equals("/heap")) {
      response.getWriter().print(heapWhileHeld.getNow(0L) - Heap.used());
      return;
    }
    Work work = new Work(request.startAsync());
    Runnable begin = path.equals("/hold") ? work::beginOnceAllAreHeld : work::handOff;
    if (FILTERED) {
      Carrier.CHOSEN.runRequest(work, begin);
    } else {
      Carrier.CHOSEN.runInNew(work, begin);
    }
  }

  /** One request, which is also the value of its context. */
  private final class Work {
    private final AsyncContext exchange;
    private int left = HAND_OFFS;
    private int status = RIGHT;

    Work(AsyncContext exchange) {
      this.exchange = exchange;
      exchange.setTimeout(0);
    }

    void beginOnceAllAreHeld() {
      // Queued behind the blocked workers, so that the context is kept as a hand-off keeps it.
      pool.execute(heapWhileHeld::join);
      handOff();
      if (held.incrementAndGet() == LoadClient.CONNECTIONS) {
        heapWhileHeld.complete(Heap.used());
      }
    }

    void handOff() {
      if (left % 2 == 0) {
        pool.execute(this::run);
      } else {
        CompletableFuture.runAsync(this::run, pool);
      }
    }

    private void run() {
      Object seen = Carrier.CHOSEN.read();
      if (seen != this) {
        status = Math.max(status, seen == null ? LOST : WRONG);
      }
      if (--left > 0) {
        handOff();
      } else {
        ((HttpServletResponse) exchange.getResponse()).setStatus(status);
        exchange.complete();
      }
    }
  }
}
