package dev.ambit.vertx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.crowd.Crowd;
import dev.ambit.testing.Gc;
import dev.ambit.web.RequestInput;
import dev.ambit.web.Upload;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.client.WebClient;
import io.vertx.ext.web.handler.BodyHandler;
import io.vertx.ext.web.handler.TimeoutHandler;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScopeHandlerTest {
  private static final String HOST = "127.0.0.1";
  private static final String FORM = "Content-Type: application/x-www-form-urlencoded\r\n";
  private static final String MULTIPART = "Content-Type: multipart/form-data; boundary=B\r\n";
  private static final String PARTS =
      """
      --B
      Content-Disposition: form-data; name="a"

      field
      --B
      Content-Disposition: form-data; name="f"; filename="f.txt"
      Content-Type: text/plain

      content
      --B--
      """
          .replace("\n", "\r\n");

  static {
    System.setProperty("vertx.disableDnsResolver", "true");
  }

  private final Vertx vertx =
      Vertx.vertx(
          new VertxOptions()
              .setEventLoopPoolSize(2)
              .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
  private final ExecutorService plainPool = Executors.newSingleThreadExecutor();
  private final ExecutorService pool =
      Scope.isAgentActive() ? plainPool : Scope.propagating(plainPool);
  private final CompletableFuture<Operation> operation = new CompletableFuture<>();
  private final Crowd crowd = new Crowd();

  @TempDir Path uploads;

  @AfterEach
  void stop() throws Exception {
    pool.shutdownNow();
    await(vertx.close());
  }

  @ParameterizedTest
  @CsvSource({"HTTP_1_1", "HTTP_2"})
  void keepsACrowdApartAfterBodyHandlerAndThroughTheClient(HttpVersion version) throws Exception {
    int backend = serve(router -> router.route().handler(context -> context.end("text")));
    HttpClient shared = client(version, 2);
    WebClient web = WebClient.wrap(shared);
    int port =
        serve(
            router -> {
              router.route().handler(ScopeHandler.create());
              router.route().handler(this::signIn);
              router.route().handler(bodyHandler());
              router.route().blockingHandler(context -> checkAndGoOn("blocking", context), false);
              router
                  .route()
                  .handler(
                      context ->
                          web.get(backend, HOST, "/")
                              .send()
                              .onComplete(answer -> checkAndGoOn("WebClient", context)));
              router.route().handler(context -> streamFrom(shared, backend, context));
              router
                  .route()
                  .handler(
                      context -> {
                        String user = context.body().asString();
                        context.addEndHandler(outcome -> crowd.check("end handler", user));
                        CompletableFuture<?> unused = crowd.serve(user).thenAccept(context::end);
                      });
            });
    sendCrowd(version, port);

    Crowd.Report report = crowd.report();
    if (Scope.isAgentActive()) {
      assertThat(report).isEqualTo(Crowd.Report.flawless(Crowd.CHECKS + 5));
    } else {
      assertThat(report.lost()).containsEntry("blocking", Crowd.USERS);
      assertThat(report.open()).isZero();
    }
  }

  private void streamFrom(HttpClient client, int port, RoutingContext context) {
    client
        .request(HttpMethod.GET, port, HOST, "/")
        .onSuccess(
            request ->
                request
                    .send()
                    .onSuccess(
                        response ->
                            response
                                .handler(chunk -> crowd.check("client's body", userOf(context)))
                                .endHandler(end -> checkAndGoOn("client's end", context))));
  }

  @Test
  void entersTheSameOperationWhenItIsMetAgain() throws Exception {
    int port =
        serve(
            router -> {
              router.route().handler(ScopeHandler.create());
              router.route("/").handler(this::signIn);
              router.route("/").handler(bodyHandler());
              router.route("/").handler(ScopeHandler.create());
              router.route("/").handler(context -> checkAndGoOn("after the body", context));
              router.route("/").handler(context -> context.reroute("/other"));
              router.route().handler(context -> checkAndGoOn("rerouted", context));
              router.route().handler(context -> context.end(userOf(context)));
            });
    sendCrowd(HttpVersion.HTTP_1_1, port);

    assertThat(crowd.report()).isEqualTo(Crowd.Report.flawless(2));
  }

  @Test
  void startsAPipelinedRequestInTheRootAndKeepsNoScope() throws Exception {
    assumeTrue(Scope.isAgentActive());
    int backend = serve(router -> router.route().handler(context -> context.end("text")));
    WebClient web = WebClient.wrap(client(HttpVersion.HTTP_1_1, 1));
    List<Scope> before = new CopyOnWriteArrayList<>();
    List<WeakReference<Scope>> scopes = new CopyOnWriteArrayList<>();
    int port =
        serve(
            router -> {
              router.route().handler(context -> note(before, Scope.getCurrent(), context));
              router.route().handler(ScopeHandler.create());
              router
                  .route()
                  .handler(
                      context -> note(scopes, new WeakReference<>(Scope.getCurrent()), context));
              router
                  .route()
                  .handler(
                      context ->
                          web.get(backend, HOST, "/").send().onComplete(ok -> context.end("!")));
            });
    try (Socket socket = send(port, "GET / HTTP/1.1\r\nHost: x\r\n\r\n".repeat(3))) {
      for (int answers = 0; answers < 3; ) {
        int next = socket.getInputStream().read();
        assertThat(next).isNotNegative();
        answers += next == '!' ? 1 : 0;
      }
      assertThat(before).hasSize(3).containsOnly(Scope.getRootScope());
      assertThat(scopes).hasSize(3).allSatisfy(Gc::awaitCollected);
    }
  }

  private static <T> void note(List<T> list, T value, RoutingContext context) {
    list.add(value);
    context.next();
  }

  @Test
  void changesNoResponse() throws Exception {
    Consumer<Router> routes =
        router -> {
          router.get("/data").handler(context -> context.end(context.data().keySet().toString()));
          router.get("/query").handler(context -> context.end(context.queryParam("a").toString()));
          router.get("/reroute").handler(context -> context.reroute("/data"));
          router.get("/fail").handler(context -> context.fail(503));
          router.get("/throw").handler(context -> Integer.parseInt("not a number"));
          router.post("/unread").handler(context -> context.end("unread"));
          router.post("/form").handler(bodyHandler().setBodyLimit(300));
          router
              .post("/form")
              .handler(
                  context ->
                      context.end(context.request().getParam("a") + context.fileUploads().size()));
          router
              .route()
              .failureHandler(
                  context -> context.end(context.statusCode() + " " + context.failure()));
        };
    List<String> requests =
        List.of(
            request("GET /data", "Cookie: a=\"; ;=\r\n", ""),
            request("GET /data?a=%zz", "", ""),
            request("GET /query?a=1&a=%C3%A9;b", "", ""),
            request("GET /reroute", "", ""),
            request("GET /fail", "", ""),
            request("GET /throw", "", ""),
            request("GET /absent", "", ""),
            request("PUT /data", "", ""),
            request("POST /unread", MULTIPART, PARTS),
            request("POST /form", FORM, "a=1+2"),
            request("POST /form", MULTIPART, PARTS));
    int plain = serve(routes);
    for (ScopeHandler handler : List.of(ScopeHandler.create(), ScopeHandler.abortingAbandoned())) {
      int scoped = serve(router -> routes.accept(with(handler, router)));
      for (String request : requests) {
        assertThat(exchange(scoped, request))
            .startsWith("HTTP/1.1")
            .isEqualTo(exchange(plain, request));
      }
    }
  }

  @Test
  void keepsTheInputAndItsFilesUntilTheEnd() throws Exception {
    CompletableFuture<RequestInput> seen = new CompletableFuture<>();
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    CompletableFuture<Path> original = new CompletableFuture<>();
    int port =
        serve(
            router -> {
              with(ScopeHandler.create(), router).route().handler(bodyHandler());
              router.route().handler(ScopeHandler.create());
              router
                  .route()
                  .handler(
                      context -> {
                        current().holdUntil(done);
                        operation.complete(current());
                        seen.complete(RequestInput.getCurrent());
                        original.complete(Path.of(context.fileUploads().get(0).uploadedFileName()));
                        context.request().headers().set("X-A", "changed");
                        context.end();
                      });
            });
    String head = MULTIPART + "X-A: 1\r\nx-a: 2\r\nCookie: c=1; d=2\r\n";
    exchange(port, request("POST /p;id=7?a=%C3%A9&b", head, PARTS));
    Files.deleteIfExists(await(original));

    RequestInput input = await(seen);
    assertThat(await(operation).name()).isEqualTo("POST /p");
    assertThat(input.method() + " " + input.uri()).isEqualTo("POST /p;id=7?a=%C3%A9&b");
    assertThat(input.headers().get("X-a")).containsExactly("1", "2");
    assertThat(input.cookies()).isEqualTo(Map.of("c", List.of("1"), "d", List.of("2")));
    assertThat(input.merged()).isEqualTo(Map.of("a", List.of("é", "field"), "b", List.of("")));
    Upload file = input.file("f").orElseThrow();
    assertThat(file.fileName() + " " + file.size()).isEqualTo("f.txt 7");
    try (InputStream content = file.open()) {
      assertThat(content).hasContent("content");
    }
    done.complete(true);
    awaitTheEnd();
    assertThatThrownBy(file::open).hasMessageContaining("operation ended");
  }

  @Test
  void refusesAMalformedQueryAndSaysWhyThereIsNoForm() throws Exception {
    int port =
        serve(
            router ->
                with(ScopeHandler.create(), router)
                    .route()
                    .handler(context -> context.end(RequestInput.getCurrent().merged().toString()))
                    .failureHandler(
                        context -> context.end(context.statusCode() + " " + context.failure())));

    assertThat(exchange(port, request("POST /?a=1", "", "a=2"))).endsWith("{a=[1]}");
    assertThat(exchange(port, request("GET /?a=%zz", "", ""))).contains("\r\n400 ");
    assertThat(exchange(port, request("POST /", FORM, "a=2"))).contains("after BodyHandler");
  }

  @ParameterizedTest
  @CsvSource({
    "hang up, false, false",
    "hang up, true, true",
    "hang up on replaced handlers, true, true",
    "time out, false, false",
    "time out, true, true",
    "answer, true, false",
    "answer on replaced handlers, true, false"
  })
  void stopsAnAbandonedRequestAsChosen(String how, boolean aborts, boolean aborted)
      throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    Future<?> busy = plainPool.submit(() -> release.await(1, MINUTES));
    CompletableFuture<Future<?>> queued = new CompletableFuture<>();
    int port =
        serve(
            router -> {
              with(aborts ? ScopeHandler.abortingAbandoned() : ScopeHandler.create(), router);
              if (how.equals("time out")) {
                router.route().handler(TimeoutHandler.create(1));
              }
              router
                  .route()
                  .handler(
                      context -> {
                        if (how.endsWith("replaced handlers")) {
                          context.response().endHandler(end -> {}).closeHandler(closed -> {});
                        }
                        queued.complete(pool.submit(() -> {}));
                        operation.complete(current());
                        if (how.startsWith("answer")) {
                          context.response().setStatusCode(503).end();
                        }
                      })
                  .failureHandler(context -> context.response().setStatusCode(503).end());
            });
    try (Socket socket = send(port, request("GET /", "", ""))) {
      await(operation);
      if (!how.startsWith("hang up")) {
        assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).contains(" 503 ");
      }
    }
    if (aborted) {
      CountDownLatch cancelled = new CountDownLatch(1);
      await(operation).onCancel(cancelled::countDown);
      assertThat(cancelled.await(1, MINUTES)).isTrue();
    }
    release.countDown();
    await(busy);
    awaitTheEnd();

    assertThat(await(operation).isCancelled()).isEqualTo(aborted);
    assertThat(await(queued).isCancelled()).isEqualTo(aborted);
  }

  private static Router with(ScopeHandler handler, Router router) {
    router.route().handler(handler);
    return router;
  }

  private BodyHandler bodyHandler() {
    return BodyHandler.create(uploads.toString()).setDeleteUploadedFilesOnEnd(true);
  }

  private static String userOf(RoutingContext context) {
    return context.request().getHeader("User");
  }

  private void signIn(RoutingContext context) {
    crowd.signIn(RequestInput.getCurrent().header("user").orElseThrow());
    context.next();
  }

  private void checkAndGoOn(String place, RoutingContext context) {
    crowd.check(place, userOf(context));
    context.next();
  }

  private HttpClient client(HttpVersion version, int connections) {
    return vertx.createHttpClient(
        new HttpClientOptions().setProtocolVersion(version).setHttp2ClearTextUpgrade(false),
        new PoolOptions().setHttp1MaxSize(connections).setHttp2MaxSize(connections));
  }

  private void sendCrowd(HttpVersion version, int port) {
    WebClient client = WebClient.wrap(client(version, Crowd.USERS));
    Crowd.send(
        user ->
            client
                .post(port, HOST, "/")
                .putHeader("User", user)
                .sendBuffer(Buffer.buffer(user))
                .map(response -> response.bodyAsString())
                .toCompletionStage()
                .toCompletableFuture());
    client.close();
  }

  private int serve(Consumer<Router> routes) throws Exception {
    Router router = Router.router(vertx);
    routes.accept(router);
    return await(vertx.createHttpServer().requestHandler(router).listen(0, HOST)).actualPort();
  }

  private static String request(String line, String headers, String body) {
    return "%s HTTP/1.1\r\nHost: x\r\nConnection: close\r\n%sContent-Length: %d\r\n\r\n%s"
        .formatted(line, headers, body.length(), body);
  }

  private static Socket send(int port, String text) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  private static String exchange(int port, String request) throws IOException {
    try (Socket socket = send(port, request)) {
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static Operation current() {
    return Operation.getCurrent().orElseThrow();
  }

  private void awaitTheEnd() throws Exception {
    await(await(operation).whenEnded().toCompletableFuture());
  }

  private static <T> T await(io.vertx.core.Future<T> future) throws Exception {
    return await(future.toCompletionStage().toCompletableFuture());
  }

  private static <T> T await(Future<T> future) throws Exception {
    return future.get(30, SECONDS);
  }
}
