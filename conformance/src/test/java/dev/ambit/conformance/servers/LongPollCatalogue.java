package dev.ambit.conformance.servers;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import java.lang.reflect.Proxy;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.ExecutorThreadPool;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ThreadPool;

/**
 * A long poll on Jetty that another operation answers. The servlet classes are used by reflection,
 * since each generation of Jetty has them in other packages.
 */
public final class LongPollCatalogue implements Catalogue {
  private static final String SERVLETS =
      System.getProperty("ambit.servlets", "org.eclipse.jetty.ee8.servlet");

  @Override
  public void addTo(Scenarios scenarios) {
    for (String answer : List.of("dispatch", "complete")) {
      scenarios.add(
          answer + " on Jetty's pool", stage -> poll(stage, new QueuedThreadPool(16), answer));
      scenarios.add(
          answer + " on the JDK's pool", stage -> poll(stage, new ExecutorThreadPool(16), answer));
    }
  }

  private static Scenario.Script poll(Stage stage, ThreadPool pool, String answer)
      throws Exception {
    BlockingQueue<Object> waiting = new LinkedBlockingQueue<>();
    AtomicReference<Probe> root = new AtomicReference<>();
    Socket connection = ServletScenarios.connect(stage, start(stage, pool, root, waiting));
    return turn -> {
      root.set(turn.rootProbe(2));
      ServletScenarios.send(connection, 2);
      for (int i = 0; i < 2; i++) {
        Waits.until(() -> !waiting.isEmpty());
        Object request = waiting.remove();
        // Until then the request's own thread would do the work.
        Object state = call(call(request, "getRequest"), "getHttpChannelState");
        Waits.until(() -> call(state, "getState").toString().matches("WAITING|ASYNC_WAIT"));
        call(request, answer);
      }
      ServletScenarios.receive(connection, 2);
    };
  }

  private static int start(
      Stage stage, ThreadPool pool, AtomicReference<Probe> root, Queue<Object> waiting)
      throws Exception {
    Object holder = Class.forName(SERVLETS + ".ServletHolder").getConstructor().newInstance();
    Class<?> type = holder.getClass().getMethod("getServlet").getReturnType();
    Object servlet =
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (method.getName().equals("service")) {
                root.get().run();
                call(arguments[1], "setStatus", 204);
                if (call(arguments[0], "getDispatcherType").toString().equals("REQUEST")) {
                  waiting.add(call(arguments[0], "startAsync"));
                }
              }
              return method.getDeclaringClass() == Object.class
                  ? method.invoke(root, arguments)
                  : null;
            });
    call(holder, "setServlet", servlet);
    call(holder, "setAsyncSupported", true);
    Object context =
        Class.forName(SERVLETS + ".ServletContextHandler").getConstructor().newInstance();
    context
        .getClass()
        .getMethod("addServlet", holder.getClass(), String.class)
        .invoke(context, holder, "/");

    Server server = new Server(pool);
    ServerConnector connector = new ServerConnector(server);
    connector.setHost("127.0.0.1");
    server.addConnector(connector);
    server.setHandler((Handler) (context instanceof Supplier<?> nested ? nested.get() : context));
    server.start();
    stage.atEnd(server::stop);
    return connector.getLocalPort();
  }

  private static Object call(Object target, String name, Object... arguments) {
    try {
      return Stream.of(target.getClass().getMethods())
          .filter(it -> it.getName().equals(name) && it.getParameterCount() == arguments.length)
          .findFirst()
          .orElseThrow()
          .invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }
}
