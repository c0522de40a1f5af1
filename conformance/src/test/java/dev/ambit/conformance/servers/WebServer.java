package dev.ambit.conformance.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.ambit.conformance.harness.Stage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** A server on loopback for the HTTP clients' scenarios. */
public final class WebServer {
  private WebServer() {}

  /** Starts one that answers {@code /empty} with no body and anything else with a short one. */
  public static URI start(Stage stage) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            if (exchange.getRequestURI().getPath().equals("/empty")) {
              exchange.sendResponseHeaders(204, -1);
            } else {
              exchange.sendResponseHeaders(200, 2);
              exchange.getResponseBody().write("ok".getBytes(UTF_8));
            }
          }
        });
    server.start();
    stage.atEnd(() -> server.stop(0));
    return URI.create("http://localhost:" + server.getAddress().getPort() + "/");
  }
}
