package dev.ambit.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.TaskLocal;
import dev.ambit.crowd.Crowd;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The class itself, and the documented adapter for the JDK's server. */
class RequestOperationTest {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final TaskLocal<String> tag = new TaskLocal<>();
  private final List<HttpServer> servers = new ArrayList<>();

  /** The application's stage completes when it has answered. */
  static HttpHandler inOperations(Function<HttpExchange, CompletionStage<?>> application) {
    return exchange -> {
      String method = exchange.getRequestMethod();
      URI uri = exchange.getRequestURI();
      RequestInput input = RequestInput.builder().method(method).uri(uri.toString()).build();
      RequestOperation request = RequestOperation.start(method + " " + uri.getRawPath());
      try {
        request.run(() -> RequestInput.setCurrent(input.withHeaders(exchange.getRequestHeaders())));
        request.run(() -> application.apply(exchange).whenComplete((ok, bad) -> request.finish()));
      } catch (Throwable failure) {
        request.finish();
        throw failure;
      }
    };
  }

  @AfterEach
  void stop() {
    servers.forEach(server -> server.stop(0));
  }

  @Test
  void keepsACrowdApartOnlyWithTheAgent() throws Exception {
    Crowd crowd = new Crowd();
    URI uri =
        start(
            inOperations(
                exchange -> {
                  String user = RequestInput.getCurrent().header("user").orElseThrow();
                  crowd.signIn(user);
                  return crowd.serve(user).thenAccept(name -> answer(exchange, 200, name));
                }));
    Crowd.send(
        user ->
            CLIENT
                .sendAsync(
                    HttpRequest.newBuilder(uri).header("User", user).build(),
                    HttpResponse.BodyHandlers.ofString())
                .thenApply(HttpResponse::body));

    Crowd.Report report = crowd.report();
    if (Scope.isAgentActive()) {
      assertThat(report).isEqualTo(Crowd.Report.flawless(Crowd.CHECKS));
    } else {
      assertThat(report.lost()).containsEntry("fan-out", 3 * Crowd.USERS);
    }
  }

  @Test
  void changesNoResponse() throws Exception {
    Function<HttpExchange, CompletionStage<?>> application =
        exchange -> {
          int status = Integer.parseInt(exchange.getRequestURI().getPath().substring(1));
          return CompletableFuture.runAsync(() -> answer(exchange, status, "text " + status));
        };
    URI plain = start(exchange -> application.apply(exchange).toCompletableFuture().join());
    URI scoped = start(inOperations(application));
    for (String path : List.of("200", "404?a=%20", "500", "throws")) {
      assertThat(outcome(scoped.resolve(path))).isEqualTo(outcome(plain.resolve(path)));
    }
    assertThat(outcome(scoped.resolve("404"))).isEqualTo("404 text 404");
  }

  @Test
  void carriesTaskValuesAcrossThreadsAndFailures() {
    RequestOperation request = RequestOperation.start("request");
    IOException failure = new IOException();
    assertThatThrownBy(
            () ->
                request.run(
                    () -> {
                      tag.set("a");
                      throw failure;
                    }))
        .isSameAs(failure);
    CompletableFuture.runAsync(() -> request.run(() -> tag.set(tag.get() + "b"))).join();
    request.run(
        () -> {
          tag.set(tag.get() + "c");
          request.run(() -> tag.set(tag.get() + "d"));
        });

    request.run(() -> assertThat(tag.get()).isEqualTo("abcd"));
    request.operation().run(() -> assertThat(tag.get()).as("the control").isNull());
    assertThat(tag.get()).isNull();
    request.finish();
  }

  @Test
  void isNoPartOfTheScopeThatStartsItAndEndsAfterItsCallback() {
    try (Operation other = Operation.start("other")) {
      RequestOperation request =
          other.call(
              () -> {
                tag.set("other's");
                return RequestOperation.start("request");
              });
      other.cancel();
      CompletableFuture<?> ended = request.operation().whenEnded().toCompletableFuture();
      request.run(
          () -> {
            request.finish();
            request.abandon();
            assertThat(tag.get()).isNull();
            assertThat(ended).isNotDone();
          });
      assertThat(ended).isDone();
      assertThat(request.operation().isCancelled()).isFalse();
    }
  }

  @Test
  void interruptsAnAbandonedCallbackAndNothingAfterIt() {
    RequestOperation request = RequestOperation.start("request");
    assertThatThrownBy(
            () ->
                request.runInterruptibly(
                    () -> {
                      new Thread(request::abandon).start();
                      assertThat(new CountDownLatch(1).await(60, SECONDS)).isTrue();
                    }))
        .isInstanceOf(InterruptedException.class);
    request.runInterruptibly(request::abandon);

    assertThat(Thread.interrupted()).isFalse();
    assertThat(request.operation().isAborted()).isTrue();
    request.finish();
  }

  private URI start(HttpHandler handler) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), Crowd.USERS);
    servers.add(server);
    server.createContext("/", handler);
    server.start();
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
  }

  private static void answer(HttpExchange exchange, int status, String text) {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(text.getBytes(UTF_8));
    } catch (IOException failure) {
      throw new AssertionError(failure);
    }
  }

  private static String outcome(URI uri) throws InterruptedException {
    try {
      HttpResponse<String> response =
          CLIENT.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
      return response.statusCode() + " " + response.body();
    } catch (IOException closed) {
      return "no response";
    }
  }
}
