package dev.ambit.conformance.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Servlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What every servlet container must do, with no filter to help it. */
final class ServletScenarios {
  private static final int CONNECTIONS = 4;
  private static final int PIPELINED = 15;

  /** Starts a server on loopback, has the stage stop it, and returns its port. */
  @FunctionalInterface
  interface Container {
    int start(Stage stage, Servlet servlet) throws Exception;
  }

  private ServletScenarios() {}

  static void addTo(Catalogue.Scenarios scenarios, String name, Container container) {
    scenarios.add(
        name + ": the next request on a connection that an operation answered",
        stage -> {
          BlockingQueue<AsyncContext> waiting = new LinkedBlockingQueue<>();
          AtomicReference<Probe> root = new AtomicReference<>();
          Supplier<Socket> connection =
              stage.lazy(
                  () -> connect(stage, container.start(stage, servlet(root::get, waiting::add))));
          return turn -> {
            root.set(turn.rootProbe());
            send(connection.get(), 2);
            Waits.until(() -> !waiting.isEmpty());
            AsyncContext first = waiting.remove();
            Probe probe = turn.probe();
            first.start(turn.wrap(() -> probe.pass(first).complete()));
            Waits.until(() -> !waiting.isEmpty());
            waiting.remove().dispatch();
            receive(connection.get(), 2);
          };
        });
    scenarios.add(
        name + ": an operation for each request, under load",
        stage -> {
          AtomicReference<Probe> root = new AtomicReference<>();
          Servlet servlet = servlet(root::get, request -> answerInOperation(stage, request));
          Supplier<Integer> port = stage.lazy(() -> container.start(stage, servlet));
          return turn -> {
            root.set(turn.rootProbe());
            List<Socket> connections = new ArrayList<>();
            for (int i = 0; i < CONNECTIONS; i++) {
              connections.add(connect(stage, port.get()));
              send(connections.get(i), PIPELINED);
            }
            for (Socket connection : connections) {
              receive(connection, PIPELINED);
            }
          };
        });
  }

  private static void answerInOperation(Stage stage, AsyncContext request) {
    try {
      stage.asOther(
          operation -> {
            Probe probe = operation.heldProbe();
            request.start(operation.wrap(() -> probe.pass(request).complete()));
          });
    } catch (Exception e) {
      stage.check(false, e.toString());
    }
  }

  @SuppressWarnings("serial")
  static Servlet servlet(Supplier<Probe> inRoot, Consumer<AsyncContext> suspended) {
    return new HttpServlet() {
      @Override
      protected void service(HttpServletRequest request, HttpServletResponse response) {
        inRoot.get().run();
        response.setStatus(204);
        if (request.getDispatcherType() == DispatcherType.REQUEST) {
          suspended.accept(request.startAsync());
        }
      }
    };
  }

  static Socket connect(Stage stage, int port) throws IOException {
    Socket socket = stage.closing(new Socket(InetAddress.getLoopbackAddress(), port));
    socket.setSoTimeout((int) Waits.PATIENCE.toMillis());
    return socket;
  }

  static void send(Socket connection, int requests) throws IOException {
    String request = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";
    connection.getOutputStream().write(request.repeat(requests).getBytes(UTF_8));
  }

  /** Reads responses, which have no bodies. */
  static void receive(Socket connection, int responses) throws IOException {
    for (int i = 0; i < responses; i++) {
      StringBuilder head = new StringBuilder();
      while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
        int next = connection.getInputStream().read();
        assertThat(next).as("a byte after %s", head).isNotNegative();
        head.append((char) next);
      }
      assertThat(head).startsWith("HTTP/1.1 204");
    }
  }
}
