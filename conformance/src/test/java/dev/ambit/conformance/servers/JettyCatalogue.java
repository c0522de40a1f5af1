package dev.ambit.conformance.servers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.Servlet;
import java.io.Closeable;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.io.CyclicTimeout;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.QoSHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.eclipse.jetty.util.thread.SerializedInvoker;
import org.eclipse.jetty.util.thread.ThreadPool;
import org.eclipse.jetty.util.thread.VirtualThreadPool;

/** Jetty's pools and its server. */
public final class JettyCatalogue implements OlderServers {
  @Override
  public void addTo(Scenarios scenarios) {
    PoolScenarios.addTo(
        scenarios, "pool", stage -> started(stage, new QueuedThreadPool(1, 1, 0, 0, null, null)));
    PoolScenarios.addTo(
        scenarios,
        "pool with a linked queue",
        stage ->
            started(stage, new QueuedThreadPool(1, 1, 0, 0, new LinkedBlockingQueue<>(), null)));
    scenarios.add(
        "runJob sees the task itself",
        stage ->
            turn -> {
              Runnable probe = turn.wrap(turn.probe());
              CountDownLatch seen = new CountDownLatch(1);
              QueuedThreadPool pool =
                  new QueuedThreadPool(1, 0, 60_000, 0, null, null) {
                    @Override
                    protected void runJob(Runnable job) {
                      if (job == probe) {
                        seen.countDown();
                      }
                      super.runJob(job);
                    }
                  };
              started(stage, pool).execute(probe);
              Waits.await(seen);
            });
    scenarios.add(
        "a reserved thread",
        stage -> {
          Supplier<QueuedThreadPool> pool =
              stage.lazy(() -> started(stage, new QueuedThreadPool(4, 1, 60_000, 1, null, null)));
          return turn -> {
            Runnable task = turn.wrap(turn.heldProbe());
            Waits.until(() -> pool.get().tryExecute(task));
          };
        });
    scenarios.add("the tasks of a stopped pool keep nothing", JettyCatalogue::stoppedPool);
    scenarios.add(
        "a serialized invoker runs a task for another operation",
        stage -> {
          SerializedInvoker invoker = new SerializedInvoker();
          return turn -> {
            AtomicReference<Runnable> chain = new AtomicReference<>();
            turn.asOther(other -> chain.set(invoker.offer(other.wrap(other.probe()))));
            invoker.run(turn.wrap(turn.probe()));
            turn.asOther(other -> chain.get().run());
          };
        });
    scenarios.add(
        "a timeout that requests share",
        stage -> {
          ScheduledExecutorScheduler scheduler = started(stage, new ScheduledExecutorScheduler());
          return turn -> {
            Probe probe = turn.rootProbe();
            new CyclicTimeout(scheduler) {
              @Override
              public void onTimeoutExpired() {
                probe.run();
              }
            }.schedule(1, MILLISECONDS);
          };
        });
    servers(scenarios);
  }

  private static void servers(Scenarios scenarios) {
    ServletScenarios.addTo(
        scenarios,
        "server",
        (stage, servlet) -> start(stage, new QueuedThreadPool(16), context(servlet)));
    if (Runtime.version().feature() >= 21) {
      ServletScenarios.addTo(
          scenarios,
          "virtual threads",
          (stage, servlet) -> start(stage, new VirtualThreadPool(), context(servlet)));
    }
    scenarios.add(
        "a request that waited for another operation's to end",
        stage -> {
          BlockingQueue<AsyncContext> waiting = new LinkedBlockingQueue<>();
          AtomicReference<Probe> root = new AtomicReference<>();
          QoSHandler limit =
              new QoSHandler(context(ServletScenarios.servlet(root::get, waiting::add)));
          limit.setMaxRequestCount(1);
          int port = start(stage, new QueuedThreadPool(16), limit);
          List<Socket> connections =
              List.of(ServletScenarios.connect(stage, port), ServletScenarios.connect(stage, port));
          return turn -> {
            root.set(turn.rootProbe(2));
            for (Socket connection : connections) {
              ServletScenarios.send(connection, 1);
            }
            Waits.until(() -> limit.getSuspendedRequestCount() == 1);
            for (int i = 0; i < connections.size(); i++) {
              Waits.until(() -> !waiting.isEmpty());
              waiting.remove().complete();
            }
            for (Socket connection : connections) {
              ServletScenarios.receive(connection, 1);
            }
          };
        });
  }

  private static Scenario.Script stoppedPool(Stage stage) {
    // Jetty closes a job that it will not run.
    record Job(CountDownLatch closed) implements Runnable, Closeable {
      @Override
      public void run() {}

      @Override
      public void close() {
        closed.countDown();
      }
    }
    return turn -> {
      QueuedThreadPool pool =
          stage.keep(started(stage, new QueuedThreadPool(1, 1, 0, 0, null, null)));
      pool.setStopTimeout(0);
      turn.occupy(pool);
      Job job = new Job(new CountDownLatch(1));
      pool.execute(job);
      pool.stop();
      Waits.await(job.closed());
    };
  }

  private static <T extends LifeCycle> T started(Stage stage, T component) throws Exception {
    component.start();
    stage.atEnd(component::stop);
    return component;
  }

  private static Handler context(Servlet servlet) {
    ServletHolder holder = new ServletHolder(servlet);
    holder.setAsyncSupported(true);
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(holder, "/");
    return context;
  }

  private static int start(Stage stage, ThreadPool pool, Handler handler) throws Exception {
    Server server = new Server(pool);
    ServerConnector connector = new ServerConnector(server);
    connector.setHost("127.0.0.1");
    server.addConnector(connector);
    server.setHandler(handler);
    started(stage, server);
    return connector.getLocalPort();
  }
}
