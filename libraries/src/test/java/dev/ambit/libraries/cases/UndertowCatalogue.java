package dev.ambit.libraries.cases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import io.undertow.Undertow;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.handlers.BlockingHandler;
import io.undertow.util.SameThreadExecutor;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Undertow. A request comes from the network, so its handler belongs to no operation. */
public final class UndertowCatalogue implements Catalogue {
  private static final String ANSWER = "done\n";

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("a handler of a server that an operation started", stage -> serve(stage, false));
    scenarios.add("a blocking handler of such a server", stage -> serve(stage, true));
    scenarios.add(
        "the next request after an operation ended an exchange", stage -> keepAlive(stage, false));
    scenarios.add(
        "a pipelined request after an operation ended an exchange",
        stage -> keepAlive(stage, true));
  }

  private static Script serve(Stage stage, boolean blocking) {
    AtomicReference<Probe> handling = new AtomicReference<>();
    HttpHandler handler =
        exchange -> exchange.getResponseSender().send(handling.get().pass(ANSWER));
    Supplier<Integer> port =
        stage.lazy(() -> start(stage, blocking ? new BlockingHandler(handler) : handler));
    return turn -> {
      handling.set(turn.rootProbe());
      Loopback.get(port.get(), "");
    };
  }

  /** A long poll: one connection's exchange is parked, and each operation answers it. */
  private static Script keepAlive(Stage stage, boolean pipelined) throws IOException {
    AtomicReference<Probe> handling = new AtomicReference<>();
    AtomicReference<@Nullable HttpServerExchange> parked = new AtomicReference<>();
    int port =
        start(
            stage,
            exchange -> {
              handling.get().run();
              if (exchange.getRequestPath().equals("/poll")) {
                exchange.dispatch(SameThreadExecutor.INSTANCE, () -> parked.set(exchange));
              } else {
                exchange.getResponseSender().send(ANSWER);
              }
            });
    Socket socket = Loopback.connect(stage, port);
    BufferedReader answers =
        new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    String poll = "GET /poll HTTP/1.1\r\nHost: localhost\r\n\r\n";
    String next = "GET /next HTTP/1.1\r\nHost: localhost\r\n\r\n";
    return turn -> {
      handling.set(turn.rootProbe(2));
      socket.getOutputStream().write((pipelined ? poll + next : poll).getBytes(UTF_8));
      Waits.until(() -> parked.get() != null);
      parked.getAndSet(null).getResponseSender().send(ANSWER);
      readAnswer(answers);
      if (!pipelined) {
        socket.getOutputStream().write(next.getBytes(UTF_8));
      }
      readAnswer(answers);
    };
  }

  private static void readAnswer(BufferedReader answers) {
    assertThat(answers.lines().anyMatch(ANSWER.strip()::equals)).isTrue();
  }

  private static int start(Stage stage, HttpHandler handler) {
    Undertow server =
        Undertow.builder()
            .setIoThreads(1)
            .setWorkerThreads(1)
            .addHttpListener(0, Loopback.HOST)
            .setHandler(handler)
            .build();
    server.start();
    stage.atEnd(server::stop);
    return ((InetSocketAddress) server.getListenerInfo().get(0).getAddress()).getPort();
  }
}
