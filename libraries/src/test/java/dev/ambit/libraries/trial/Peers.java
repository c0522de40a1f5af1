package dev.ambit.libraries.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.ambit.conformance.harness.Body;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Executors;

/** The far ends, on 127.0.0.1, of the clients on trial. Start them outside any operation. */
public final class Peers {
  public static final int PATIENCE_MILLIS = (int) Waits.PATIENCE.toMillis();

  private Peers() {}

  public static ServerSocket listener() throws IOException {
    ServerSocket listener = new ServerSocket(0, 0, Loopback.anyPort().getAddress());
    listener.setSoTimeout(PATIENCE_MILLIS);
    return listener;
  }

  /** For a server that cannot tell which port the system chose. */
  public static InetSocketAddress freeAddress() throws IOException {
    try (ServerSocket listener = listener()) {
      return (InetSocketAddress) listener.getLocalSocketAddress();
    }
  }

  public static DatagramSocket datagrams(Stage stage) throws IOException {
    return stage.closing(new DatagramSocket(Loopback.anyPort()));
  }

  public static DatagramPacket receive(DatagramSocket socket) throws IOException {
    DatagramPacket packet = new DatagramPacket(new byte[2048], 2048);
    socket.receive(packet);
    return packet;
  }

  /** Returns the host and port of a new HTTP server. */
  public static String http(Stage stage, HttpHandler handler) throws IOException {
    HttpServer server = HttpServer.create(Loopback.anyPort(), 0);
    server.createContext("/", handler);
    server.start();
    stage.atEnd(() -> server.stop(0));
    return Loopback.HOST + ":" + server.getAddress().getPort();
  }

  /** Returns the host and port of an HTTP server that accepts every upload. */
  public static String collector(Stage stage) throws IOException {
    return http(
        stage,
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, 2);
            exchange.getResponseBody().write("{}".getBytes(UTF_8));
          }
        });
  }

  /** Returns the address of a memcached that has no entries, and serves one connection. */
  public static InetSocketAddress memcached(Stage stage) throws IOException {
    ServerSocket listener = stage.closing(listener());
    serve(
        stage,
        () -> {
          try (Socket client = listener.accept()) {
            var requests =
                new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
            while (requests.readLine() != null) {
              client.getOutputStream().write("END\r\n".getBytes(UTF_8));
            }
          }
        });
    return (InetSocketAddress) listener.getLocalSocketAddress();
  }

  /** Returns the address of a name server whose answers have no records. */
  public static InetSocketAddress nameServer(Stage stage) throws IOException {
    DatagramSocket socket = datagrams(stage);
    serve(
        stage,
        () -> {
          while (!socket.isClosed()) {
            DatagramPacket packet = receive(socket);
            packet.getData()[2] |= (byte) 0x80; // Marks the query as a response.
            socket.send(packet);
          }
        });
    return (InetSocketAddress) socket.getLocalSocketAddress();
  }

  /** The loop ends when its socket closes. */
  private static void serve(Stage stage, Body loop) {
    stage.keep(
        stage
            .executor(Executors.newSingleThreadExecutor())
            .submit(
                () -> {
                  loop.run();
                  return true;
                }));
  }
}
