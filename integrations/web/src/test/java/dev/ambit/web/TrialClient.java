package dev.ambit.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ambit.web.RandomRequest.Body;
import dev.ambit.web.RandomRequest.Delivery;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.http.HttpTester;

/**
 * The client's side of a trial. The application cues it, so a slow body takes no time: what is
 * withheld is sent when the application reads. If anything else waits for it, that is noted.
 */
final class TrialClient {
  private static final int PATIENCE_MILLIS = 15_000;

  /** Tomcat can take over a second to notice a timeout. */
  private static final int WITHHOLD_MILLIS = 2_000;

  private final RandomRequest request;
  private final byte[] content;
  private final AtomicBoolean cued = new AtomicBoolean();
  private volatile Socket socket;

  TrialClient(RandomRequest request) {
    this.request = request;
    content = request.content();
  }

  /** Sends the request, on an idle connection if there is one, and describes the response. */
  List<String> exchange(int trial, int port, Queue<Socket> idle) throws IOException {
    Socket reused = idle.poll();
    socket = reused != null ? reused : connect(port);
    List<String> seen = new ArrayList<>();
    boolean reusable = false;
    try {
      sendBeginning(trial);
      InputStream in = new BufferedInputStream(socket.getInputStream());
      if (!answersUnaided(in)) {
        seen.add("waited for the body");
        cue();
      }
      HttpTester.Input input = HttpTester.from(in);
      HttpTester.Response response = HttpTester.parseResponse(input);
      if (response != null && response.getStatus() == 100) {
        seen.add("100 Continue");
        send(content);
        response = HttpTester.parseResponse(input);
      }
      if (response == null || response.isEarlyEOF()) {
        seen.add("no whole response");
      } else {
        describe(response, seen);
        reusable = isReusableAfter(response);
      }
    } catch (SocketTimeoutException silence) {
      seen.add("blocked");
    } catch (IOException reset) {
      seen.add("no whole response");
    } finally {
      if (reusable) {
        idle.add(socket);
      } else {
        socket.close();
      }
    }
    return seen;
  }

  /** Closing it resets it, which leaves no port waiting. */
  private static Socket connect(int port) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(PATIENCE_MILLIS);
    socket.setTcpNoDelay(true);
    socket.setSoLinger(true, 0);
    return socket;
  }

  private synchronized void sendBeginning(int trial) throws IOException {
    int length =
        switch (request.delivery) {
          case AT_ONCE -> content.length;
          case EXPECT -> 0;
          default -> content.length / 2;
        };
    byte[] head = request.head(trial);
    byte[] beginning = Arrays.copyOf(head, head.length + length);
    System.arraycopy(content, 0, beginning, head.length, length);
    socket.getOutputStream().write(beginning);
  }

  /** Returns false if the server is silent while a body that nobody asked for is withheld. */
  private boolean answersUnaided(InputStream in) throws IOException {
    if (request.delivery.compareTo(Delivery.SLOW) < 0) {
      return true;
    }
    socket.setSoTimeout(WITHHOLD_MILLIS);
    try {
      in.mark(1);
      in.read();
      in.reset();
      return true;
    } catch (SocketTimeoutException silence) {
      return cued.get();
    } finally {
      socket.setSoTimeout(PATIENCE_MILLIS);
    }
  }

  private boolean isReusableAfter(HttpTester.Response response) {
    return request.body == Body.NONE
        && request.delivery == Delivery.AT_ONCE
        && response.getStatus() == 200
        && !response.contains("Connection", "close");
  }

  private static void describe(HttpTester.Response response, List<String> seen) {
    seen.add("status " + response.getStatus());
    byte[] bytes = response.getContentBytes();
    String body = bytes == null ? "" : new String(bytes, ISO_8859_1);
    // Jetty's own error page can name an object, with its hash code.
    String steady = body.replaceAll("@\\p{XDigit}+", "");
    response.stream()
        .filter(field -> !field.is("Date") && (steady.equals(body) || !field.is("Content-Length")))
        .map(Object::toString)
        .sorted()
        .forEach(seen::add);
    seen.add(steady.length() < 80 ? steady : steady.length() + " bytes, hash " + steady.hashCode());
  }

  void applicationBegins() {
    if (request.delivery == Delivery.RESET_AT_ONCE) {
      cue();
    }
  }

  boolean hasLeft() {
    return request.isAborted() && cued.get();
  }

  void applicationReads() {
    cue();
  }

  private synchronized void cue() {
    if (cued.getAndSet(true)) {
      return;
    }
    try {
      switch (request.delivery) {
        case SLOW -> send(Arrays.copyOfRange(content, content.length / 2, content.length));
        case CUT_SHORT -> socket.shutdownOutput();
        case RESET_AT_READ, RESET_AT_ONCE -> socket.close();
        default -> {}
      }
    } catch (IOException closed) {
      // The response came first.
    }
  }

  private void send(byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
    } catch (IOException refused) {
      // The server may answer without reading it all, and the answer is what counts.
    }
  }
}
