package dev.ambit.spring;

import static dev.ambit.spring.Requests.later;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.ambit.Operation;
import dev.ambit.testing.LoopbackTomcat;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.filter.RequestContextFilter;

/** Plain async servlets behind the starter's filter, where real containers have their own ways. */
class ContainerCases {
  private record Visit(Operation operation, Callable<HttpServletRequest> late) {
    HttpServletRequest afterTheEnd() throws Exception {
      operation.whenEnded().toCompletableFuture().get(60, SECONDS);
      return late.call();
    }
  }

  private interface Handler {
    void handle(HttpServletRequest request) throws IOException;
  }

  private final BlockingQueue<Visit> visits = new LinkedBlockingQueue<>();

  private void setUp(ServletContext context, boolean withStarter, Handler handler) {
    if (withStarter) {
      add(context, new RequestFilter());
    }
    add(context, new RequestContextFilter());
    HttpServlet servlet =
        new HttpServlet() {
          @Override
          protected void service(HttpServletRequest request, HttpServletResponse response)
              throws IOException {
            Operation.getCurrent()
                .ifPresent(it -> visits.add(new Visit(it, later(ContainerCases::request))));
            handler.handle(request);
          }
        };
    var registration = context.addServlet("servlet", servlet);
    registration.setAsyncSupported(true);
    registration.addMapping("/*");
  }

  private static void add(ServletContext context, Filter filter) {
    var registration = context.addFilter(filter.getClass().getName(), filter);
    registration.setAsyncSupported(true);
    registration.addMappingForUrlPatterns(EnumSet.allOf(DispatcherType.class), true, "/*");
  }

  private static HttpServletRequest request() {
    return ((ServletRequestAttributes) RequestContextHolder.currentRequestAttributes())
        .getRequest();
  }

  private static Socket send(int port, String text) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  /** Returns the response to one request, which is for /ada. */
  private String onJetty(boolean withStarter, Handler handler) throws Exception {
    Server server = new Server();
    ServerConnector connector = new ServerConnector(server, 1, 1);
    connector.setHost("127.0.0.1");
    server.addConnector(connector);
    ServletContextHandler context = new ServletContextHandler();
    context.addServletContainerInitializer(
        (classes, started) -> setUp(started, withStarter, handler));
    server.setHandler(context);
    server.start();
    try (Socket client = send(connector.getLocalPort(), "GET /ada HTTP/1.0\r\n\r\n")) {
      return new String(client.getInputStream().readAllBytes(), UTF_8);
    } finally {
      server.stop();
    }
  }

  /** Jetty answers at once if there is any listener, and otherwise lets the cycle go on. */
  @Test
  void jettyTreatsAnExceptionAfterStartAsyncAsItDoesWithoutTheStarter() throws Exception {
    Handler failing =
        request -> {
          request.startAsync().setTimeout(100);
          throw new IOException("after startAsync");
        };

    assertThat(List.of(onJetty(false, failing), onJetty(true, failing)))
        .allSatisfy(
            answer -> assertThat(answer).contains("timeout").doesNotContain("after startAsync"));
  }

  @Test
  void onJettyTheCopyIsOfTheCompletedRequest() throws Exception {
    onJetty(
        true,
        request -> {
          AsyncContext cycle = request.startAsync();
          cycle.start(
              () -> {
                request.setAttribute("result", "done");
                cycle.complete();
              });
        });
    HttpServletRequest late = visits.take().afterTheEnd();

    assertThat(late.getRequestURI()).isEqualTo("/ada");
    assertThat(late.getAttribute("result")).isEqualTo("done");
    assertThatIllegalStateException()
        .isThrownBy(late::getProtocol)
        .withMessageContaining("before the work is handed off");
  }

  @Test
  void aRequestThatTomcatDropsIsAnsweredFromACopy(@TempDir Path home) throws Exception {
    Semaphore reading = new Semaphore(0);
    LoopbackTomcat tomcat = new LoopbackTomcat(home, null);
    tomcat.connector().setDiscardFacades(false);
    int port = tomcat.start(started -> setUp(started, true, request -> upload(request, reading)));
    try (tomcat) {
      List<Socket> clients = new ArrayList<>();
      for (int i = 0; i < 5; i++) {
        String head = "POST /" + i + " HTTP/1.1\r\nHost: shop\r\nContent-Length: 99\r\n\r\n";
        clients.add(send(port, head + "part"));
        assertThat(reading.tryAcquire(60, SECONDS)).isTrue();
      }
      // Only now, as Tomcat can blame a reset on a later request. It drops most of these.
      for (Socket client : clients) {
        client.setSoLinger(true, 0);
        client.close();
      }
      for (int i = 0; i < 5; i++) {
        HttpServletRequest late = visits.take().afterTheEnd();
        assertThat(late.getRequestURI()).isEqualTo("/" + i);
        assertThat(late.getHeader("Host")).isEqualTo("shop");
        assertThat(late.getAttribute("fromTomcatsMap")).isEqualTo(true);
      }
    }
  }

  private static void upload(HttpServletRequest request, Semaphore reading) throws IOException {
    request.setAttribute(
        "fromTomcatsMap", Attributes.containersOwn(RequestLease.unwrap(request)) != null);
    AsyncContext cycle = request.startAsync();
    ServletInputStream body = request.getInputStream();
    cycle.start(
        () -> {
          try {
            reading.release();
            body.readAllBytes();
          } catch (IOException reset) {
            cycle.complete();
          }
        });
  }
}
