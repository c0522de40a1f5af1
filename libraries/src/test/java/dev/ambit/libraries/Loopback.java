package dev.ambit.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;

/** Servers and clients on 127.0.0.1. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  private Loopback() {}

  /** Returns the address at which a server gets a port of the system's choice. */
  @SuppressWarnings("AddressSelection") // The host is a literal address.
  public static InetSocketAddress anyPort() {
    return new InetSocketAddress(HOST, 0);
  }

  /**
   * Starts an HTTP server that answers each request with the client's port; returns its URL. The
   * path {@code /moved} redirects to the top, {@code /large} is a megabyte of zeros, {@code
   * /missing} is not found, and {@code /broken} ends before its body does.
   */
  public static String webServer(Stage stage) throws IOException {
    HttpServer server = HttpServer.create(anyPort(), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] body = Integer.toString(exchange.getRemoteAddress().getPort()).getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    server.createContext(
        "/moved",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().add("Location", "/");
            exchange.sendResponseHeaders(302, -1);
          }
        });
    server.createContext(
        "/large",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 1 << 20);
            exchange.getResponseBody().write(new byte[1 << 20]);
          }
        });
    server.createContext(
        "/missing",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(404, -1);
          }
        });
    server.createContext(
        "/broken",
        exchange -> {
          exchange.sendResponseHeaders(200, 2);
          exchange.getResponseBody().write(0);
          exchange.getResponseBody().flush();
          throw new IOException("The server drops the connection");
        });
    server.start();
    stage.atEnd(() -> server.stop(0));
    return "http://" + HOST + ":" + server.getAddress().getPort();
  }

  /** Returns the URL of a server that never answers. */
  public static String silentServer(Stage stage) throws IOException {
    ServerSocket silent = stage.closing(new ServerSocket(0, 16, anyPort().getAddress()));
    return "http://" + HOST + ":" + silent.getLocalPort();
  }

  /** Requests a path, which has no leading slash, and reads the answer. Connections are reused. */
  public static void get(int port, String path) throws IOException {
    URI uri = URI.create("http://" + HOST + ":" + port + "/" + path);
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
    connection.setReadTimeout((int) Waits.PATIENCE.toMillis());
    try (InputStream body = connection.getInputStream()) {
      body.readAllBytes();
    }
  }

  /** Opens a connection whose reads are bounded, and has the stage close it. */
  public static Socket connect(Stage stage, int port) throws IOException {
    Socket socket = stage.closing(new Socket(anyPort().getAddress(), port));
    socket.setSoTimeout((int) Waits.PATIENCE.toMillis());
    socket.setTcpNoDelay(true);
    return socket;
  }
}
