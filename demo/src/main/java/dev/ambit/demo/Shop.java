package dev.ambit.demo;

import dev.ambit.web.ScopeFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.Servlet;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The server, on loopback only, and what its requests share. The executors are the JDK's own. */
final class Shop implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  final Database database = new Database(10);
  final PriceCache prices;
  private final Mailer mailer = new Mailer();

  private final ExecutorService workers =
      Executors.newFixedThreadPool(3, Thread.ofPlatform().name("pool-", 1).factory());
  private final ExecutorService virtualThreads =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("virtual-", 1).factory());
  private final ServletContextHandler context = new ServletContextHandler();
  private final Server server;
  private final ServerConnector connector;

  Shop(PriceCache prices) throws SQLException {
    this.prices = prices;
    QueuedThreadPool threads = new QueuedThreadPool(8);
    threads.setName("jetty");
    server = new Server(threads);
    connector = new ServerConnector(server, 1, 1);
    connector.setHost(LOOPBACK);
    connector.setAcceptQueueSize(1024);
    server.addConnector(connector);
    server.setHandler(context);

    context
        .addFilter(ScopeFilter.class, "/*", EnumSet.allOf(DispatcherType.class))
        .setAsyncSupported(true);
    mount("/hello/*", new HelloServlet(database, prices, mailer, workers, virtualThreads));
    mount("/basket/*", new BasketServlet(database, workers, virtualThreads));
    mount("/slow", new SlowServlet(workers));
  }

  /** Adds a filter that sees each request once, inside its operation. */
  void filter(Filter filter) {
    context.addFilter(filter, "/*", EnumSet.of(DispatcherType.REQUEST)).setAsyncSupported(true);
  }

  void mount(String path, Servlet servlet) {
    ServletHolder holder = new ServletHolder(servlet);
    holder.setAsyncSupported(true);
    context.addServlet(holder, path);
  }

  /** Starts to listen; port 0 means any free one. */
  void start(int port) throws Exception {
    connector.setPort(port);
    server.start();
  }

  String address() {
    return "http://" + LOOPBACK + ":" + connector.getLocalPort();
  }

  @Override
  public void close() {
    LifeCycle.stop(server);
    virtualThreads.shutdownNow();
    workers.shutdownNow();
    mailer.close();
    database.close();
  }
}
