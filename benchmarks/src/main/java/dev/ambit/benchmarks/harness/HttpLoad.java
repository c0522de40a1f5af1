package dev.ambit.benchmarks.harness;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.ambit.benchmarks.servers.Service;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps one request in flight on each of some keep-alive connections. It shares the cores with the
 * server, and its own time would hide a difference there, so it only compares bytes: an answer
 * starts with the status 200 and ends with the service's body.
 */
final class HttpLoad implements Load {
  private static final ByteBuffer STATUS = bytes("HTTP/1.1 200");
  private static final ByteBuffer BODY = bytes(Service.ANSWER);

  /** The credentials are {@code user:secret}. */
  private static final ByteBuffer REQUEST =
      bytes(
          """
          GET /hello HTTP/1.1\r
          Host: localhost\r
          User-Agent: benchmark\r
          Accept: */*\r
          Authorization: Basic dXNlcjpzZWNyZXQ=\r
          \r
          """);

  private final Selector selector = Selector.open();
  private final List<SocketChannel> connections = new ArrayList<>();
  private final InetSocketAddress server;

  HttpLoad(int port) throws IOException {
    server = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  private static ByteBuffer bytes(String text) {
    return ByteBuffer.allocateDirect(text.length()).put(text.getBytes(US_ASCII)).flip();
  }

  @Override
  public long apply(Duration time) throws IOException {
    reconnect();
    long end = System.nanoTime() + time.toNanos();
    for (SocketChannel connection : connections) {
      connection.write(REQUEST.duplicate());
    }
    long sent = IN_FLIGHT;
    for (long answered = 0; answered < sent; selector.selectedKeys().clear()) {
      if (selector.select(Fork.PATIENCE.toMillis()) == 0) {
        throw new IOException("The server does not answer");
      }
      boolean goOn = System.nanoTime() < end;
      for (SelectionKey key : selector.selectedKeys()) {
        SocketChannel connection = (SocketChannel) key.channel();
        if (completes(connection, (ByteBuffer) key.attachment())) {
          answered++;
          if (goOn) {
            connection.write(REQUEST.duplicate());
            sent++;
          }
        }
      }
    }
    return sent;
  }

  /** A server closes connections that have idled while others warmed up. */
  private void reconnect() throws IOException {
    for (SocketChannel connection : List.copyOf(connections)) {
      if (connection.read(ByteBuffer.allocate(1)) != 0) {
        connection.close();
        connections.remove(connection);
      }
    }
    while (connections.size() < IN_FLIGHT) {
      SocketChannel connection = SocketChannel.open(server);
      connection.configureBlocking(false);
      connection.register(selector, SelectionKey.OP_READ, ByteBuffer.allocateDirect(4_096));
      connections.add(connection);
    }
  }

  private static boolean completes(SocketChannel connection, ByteBuffer answer) throws IOException {
    boolean closed = connection.read(answer) < 0;
    int length = answer.position();
    if (closed || (length >= STATUS.limit() && !holds(answer, 0, STATUS))) {
      throw new IOException("The server answered: " + US_ASCII.decode(answer.flip()));
    }
    boolean complete = length >= STATUS.limit() && holds(answer, length - BODY.limit(), BODY);
    if (complete) {
      answer.clear();
    }
    return complete;
  }

  private static boolean holds(ByteBuffer answer, int at, ByteBuffer expected) {
    return answer.slice(at, expected.limit()).equals(expected);
  }

  @Override
  public void close() {
    try (selector) {
      for (SocketChannel connection : connections) {
        connection.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
