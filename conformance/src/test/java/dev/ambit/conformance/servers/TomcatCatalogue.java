package dev.ambit.conformance.servers;

import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.conformance.jdk.HttpClientCatalogue;
import dev.ambit.testing.OverridingQueue;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.Servlet;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.ExpandWar;
import org.apache.catalina.startup.Tomcat;
import org.apache.coyote.http2.Http2Protocol;
import org.apache.tomcat.util.IntrospectionUtils;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;

/** Tomcat's executors and connectors. */
public final class TomcatCatalogue implements OlderServers {
  @Override
  public void addTo(Scenarios scenarios) {
    PoolScenarios.addTo(scenarios, "pool", stage -> pool(stage, new TaskQueue()));
    PoolScenarios.addTo(
        scenarios, "pool with an array queue", stage -> pool(stage, new ArrayBlockingQueue<>(8)));
    PoolScenarios.addTo(
        scenarios, "pool with another queue", stage -> pool(stage, new OverridingQueue(8)));
    scenarios.add(
        "a task that starts a worker",
        stage ->
            turn -> {
              TaskQueue queue = new TaskQueue();
              ThreadPoolExecutor pool = new ThreadPoolExecutor(0, 2, 1, DAYS, queue);
              queue.setParent(pool);
              stage.executor(pool).execute(turn.wrap(turn.heldProbe()));
            });
    scenarios.add(
        "rejected, cancelled, removed and drained tasks keep nothing",
        stage ->
            turn -> {
              ThreadPoolExecutor pool = stage.keep(pool(stage, new TaskQueue(3)));
              turn.occupy(pool);
              Runnable task = () -> stage.check(false, "A task ran that should not");
              pool.submit(task).cancel(false);
              pool.execute(task);
              pool.execute(task);
              assertThatExceptionOfType(RejectedExecutionException.class)
                  .isThrownBy(() -> pool.execute(task));
              assertThat(pool.remove(task)).isTrue();
              assertThat(pool.shutdownNow()).hasSize(2).contains(task);
            });
    ServletScenarios.addTo(
        scenarios, "NIO", (stage, servlet) -> start(stage, servlet, new Connector()));
    ServletScenarios.addTo(
        scenarios,
        "NIO2",
        (stage, servlet) ->
            start(stage, servlet, new Connector("org.apache.coyote.http11.Http11Nio2Protocol")));
    if (Runtime.version().feature() >= 21) {
      ServletScenarios.addTo(
          scenarios,
          "virtual threads",
          (stage, servlet) -> {
            Connector connector = new Connector();
            assertThat(connector.setProperty("useVirtualThreads", "true")).isTrue();
            return start(stage, servlet, connector);
          });
    }
    scenarios.add("an HTTP/2 stream that an operation dispatches", TomcatCatalogue::http2);
  }

  private static Scenario.Script http2(Stage stage) throws Exception {
    BlockingQueue<AsyncContext> waiting = new LinkedBlockingQueue<>();
    AtomicReference<Probe> root = new AtomicReference<>();
    Servlet servlet = ServletScenarios.servlet(root::get, waiting::add);
    Connector connector = new Connector();
    connector.addUpgradeProtocol(new Http2Protocol());
    int port = start(stage, servlet, connector);
    Supplier<HttpClient> client =
        stage.lazy(HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY)::build);
    HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port)).build();
    return turn -> {
      root.set(turn.rootProbe(2));
      var response = client.get().sendAsync(request, HttpClientCatalogue.handler(turn));
      Waits.until(() -> !waiting.isEmpty());
      waiting.remove().dispatch();
      assertThat(Waits.await(response).version()).isEqualTo(HttpClient.Version.HTTP_2);
    };
  }

  private static ThreadPoolExecutor pool(Stage stage, BlockingQueue<Runnable> queue) {
    ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 1, DAYS, queue);
    if (queue instanceof TaskQueue own) {
      own.setParent(pool);
    }
    stage.atEnd(pool::shutdownNow);
    return pool;
  }

  private static int start(Stage stage, Servlet servlet, Connector connector) throws Exception {
    Path base = Files.createTempDirectory("ambit-tomcat");
    stage.atEnd(() -> ExpandWar.delete(base.toFile()));
    // Tomcat remembers its first base here, and would create that directory again.
    System.clearProperty("catalina.home");
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(base.toString());
    tomcat.setConnector(connector);
    connector.setPort(0);
    connector.setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    // These checks would warn that java.base is not open to them. Only 10.1 has the last.
    for (String check : List.of("RmiTargets", "ThreadLocals", "ObjectStreamClassCaches")) {
      IntrospectionUtils.setProperty(context, "clearReferences" + check, "false");
    }
    Tomcat.addServlet(context, "servlet", servlet).setAsyncSupported(true);
    context.addServletMapping("/", "servlet");
    tomcat.start();
    stage.atEnd(tomcat::destroy);
    stage.atEnd(tomcat::stop);
    return connector.getLocalPort();
  }
}
