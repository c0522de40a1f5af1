package dev.ambit.web;

import static dev.ambit.web.RandomRequest.part;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.Operation;
import dev.ambit.Scope;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServletInputTest extends OnEachContainer {
  private static final String FORM = "application/x-www-form-urlencoded";
  private static final String MULTIPART = "multipart/form-data; boundary=B";
  private static final String LARGE = "0123456789".repeat(500);
  private static final String PARTS =
      part("name=\"größe\"", "süß")
          + part("name=\"doc\"; filename=\"résumé.txt\"", LARGE)
          + part("name=\"doc\"; filename=\"tiny.txt\"", "t")
          + part("name=\"unused\"; filename=\"\"", "")
          + "--B--\r\n";

  private final CompletableFuture<Operation> operation = new CompletableFuture<>();
  private final CompletableFuture<Boolean> background = new CompletableFuture<>();

  @AfterEach
  void finishBackgroundWork() {
    background.complete(true);
  }

  private static HttpRequest.Builder post(String target, String type, String body) {
    return request(target)
        .header("Content-Type", type)
        .POST(HttpRequest.BodyPublishers.ofString(body));
  }

  private static String text(Upload upload) throws IOException {
    try (InputStream content = upload.open()) {
      return new String(content.readAllBytes(), UTF_8);
    }
  }

  private void holdForBackgroundWork() {
    Operation current = Operation.getCurrent().orElseThrow();
    current.holdUntil(background);
    operation.complete(current);
  }

  /** Has the container reuse its objects for other requests, and returns the first one's input. */
  private RequestInput inputAfterRecycling() throws Exception {
    // The form must be read: Jetty may drop, unannounced, a connection whose body was left unread.
    server.route(
        "/next",
        (request, response) -> response.getWriter().print(RequestInput.getCurrent().merged()));
    for (int i = 0; i < 3; i++) {
      assertThat(send(post("/next?q=next", FORM, "f=next").header("Cookie", "c=next")).body())
          .isEqualTo("{q=[next], f=[next]}");
    }
    return await(operation).scope().call(RequestInput::getCurrent);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void deliversRepeatedEmptyAndNonAsciiValues(boolean throughTheInput) throws Exception {
    server.route(
        "/a",
        (request, response) -> {
          Map<String, ?> asked =
              throughTheInput ? RequestInput.getCurrent().merged() : request.getParameterMap();
          assertThat(asked).isNotEmpty();
          holdForBackgroundWork();
        });
    String target = "/a?x=1&x=2&empty=&bare&gr%C3%B6%C3%9Fe=a+b%2B";
    send(
        post(
                target,
                container.equals("undertow") ? FORM : "Application/X-WWW-Form-Urlencoded",
                "x=3&x=&%E5%90%8D=%E5%80%A4")
            .header("X-Tag", "one")
            .header("x-TAG", "two")
            .header("Cookie", "c=1; c=2; blank="));
    RequestInput input = inputAfterRecycling();

    assertThat(input.method()).isEqualTo("POST");
    assertThat(input.uri()).isEqualTo(target);
    assertThat(input.query().toString()).isEqualTo("{x=[1, 2], empty=[], bare=[], größe=[a b+]}");
    assertThat(input.query("bare")).contains("");
    assertThat(input.form()).isEqualTo(Map.of("x", List.of("3", ""), "名", List.of("値")));
    assertThat(input.merged().get("x")).containsExactly("1", "2", "3", "");
    // Undertow keeps one cookie of a name.
    List<String> repeated = container.equals("undertow") ? List.of("2") : List.of("1", "2");
    assertThat(input.cookies()).isEqualTo(Map.of("c", repeated, "blank", List.of("")));
    assertThat(input.headers().get("X-tAg")).containsExactly("one", "two");
    assertThat(input.files()).isEmpty();
  }

  @Test
  void keepsEachHeaderAsTheContainerGaveIt() throws Exception {
    CompletableFuture<Boolean> copiesTomcatsBytes = new CompletableFuture<>();
    server.route(
        "/a",
        (request, response) -> {
          copiesTomcatsBytes.complete(TomcatHeaders.of(Wrappers.innermost(request)) != null);
          response.setHeader("Echo", request.getHeader("X-Read"));
          holdForBackgroundWork();
        });
    String head = "GET /a HTTP/1.1\r\nHost: x\r\nX-Read: é\r\nX-Empty:\r\nX-Unread: é\r\n\r\n";
    try (Socket client = sendRaw(head)) {
      assertThat(statusOf(client)).isEqualTo(200);
    }
    RequestInput input = inputAfterRecycling();

    // Containers decode a header as ISO-8859-1, and the client sent UTF-8.
    assertThat(input.header("X-Read")).contains("Ã©");
    assertThat(input.header("X-Unread")).contains("Ã©");
    assertThat(input.header("X-Empty")).contains("");
    assertThat(input.headers()).hasSize(4);
    assertThat(await(copiesTomcatsBytes)).isEqualTo(container.equals("tomcat"));
  }

  @Test
  void keepsTheHeadForWorkThatHoldsNothing() throws Exception {
    server.route("/a", (request, response) -> operation.complete(Operation.getCurrent().get()));
    sendRaw(
            """
            GET /a?x=1&x=&bare&%C3%A9=%C3%A8 HTTP/1.1\r
            Host: x\r
            X-Tag: 1\r
            Cookie: c=1\r
            x-tag: 2\r
            \r
            """)
        .close();
    await(await(operation).whenEnded());
    RequestInput input = inputAfterRecycling();

    assertThat(input.query())
        .isEqualTo(Map.of("x", List.of("1", ""), "bare", List.of(""), "é", List.of("è")));
    assertThat(input.merged()).isEqualTo(input.query());
    assertThat(input.cookie("c")).contains("1");
    assertThat(input.headers().get("X-TAG")).containsExactly("1", "2");
  }

  /** The control is that the body never comes: any wait for it would outlast the test. */
  @ParameterizedTest
  @ValueSource(strings = {"returns", "completes", "dispatches"})
  void neitherReadsNorAwaitsAFormThatNobodyAskedFor(String handler) throws Exception {
    server.route("/b", (request, response) -> response.setStatus(401));
    server.route(
        "/a",
        (request, response) -> {
          holdForBackgroundWork();
          response.setStatus(401);
          if (!handler.equals("returns")) {
            AsyncContext async = request.startAsync();
            async.start(handler.equals("completes") ? async::complete : () -> async.dispatch("/b"));
          }
        });
    // Tomcat sends 100 Continue before any filter runs.
    String expect = container.equals("jetty") ? "Expect: 100-continue\r\n" : "";
    String head = "POST /a?q=1 HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\nContent-Type: " + FORM;
    try (Socket client = sendRaw(head + "\r\n" + expect + "\r\n")) {
      assertThat(statusOf(client)).isEqualTo(401);
    }
    background.complete(true);
    await(await(operation).whenEnded());
    RequestInput input = inputAfterRecycling();

    assertThat(input.query("q")).contains("1");
    assertThatThrownBy(input::form).hasMessageContainingAll("POST /a", "form() in the request");
  }

  @Test
  void leavesTheCharsetOfAFormToTheApplication() throws Exception {
    server.route(
        "/a",
        (request, response) -> {
          String form = RequestInput.getCurrent().form("name").orElseThrow();
          response.setCharacterEncoding("UTF-8");
          response.getWriter().print(form + " " + request.getCharacterEncoding());
        });
    server.route(
        "/latin",
        (request, response) -> {
          response.setCharacterEncoding("UTF-8");
          response.getWriter().print(request.getParameter("name"));
        });

    assertThat(send(post("/a", FORM, "name=caf%C3%A9")).body()).isEqualTo("café null");
    assertThat(send(post("/a", FORM + "; charset=ISO-8859-1", "name=caf%E9")).body())
        .isEqualToIgnoringCase("café ISO-8859-1");
    assertThat(rawStatus("/a", FORM, "name=caf%E9")).isEqualTo(400);
    // Jetty assumes UTF-8 with the filter or without.
    if (!container.equals("jetty")) {
      assertThat(send(post("/latin", FORM, "name=caf%E9")).body()).isEqualTo("café");
    }
  }

  @Test
  void servesARequestWhoseCharsetIsUnknown() throws Exception {
    server.route("/a", (request, response) -> operation.complete(Operation.getCurrent().get()));

    assertThat(rawStatus("/a?q=1", "application/json; charset=utf8mb4", "{}")).isEqualTo(200);
    await(await(operation).whenEnded());
    assertThat(inputAfterRecycling().merged("q")).contains("1");
  }

  @Test
  void showsTheClientsFormInAForwardThatAddsParameters() throws Exception {
    server.route(
        "/a",
        (request, response) ->
            request.getRequestDispatcher("/b?f=inner&g=inner").forward(request, response));
    server.route(
        "/b", (request, response) -> response.getWriter().print(RequestInput.getCurrent().form()));

    assertThat(send(post("/a?f=query", FORM, "f=form")).body()).isEqualTo("{f=[form]}");
  }

  @Test
  void neverShowsAnErrorPageAFormThatTheContainerDiscarded() throws Exception {
    server.route("/a", (request, response) -> response.sendError(418));
    server.route(
        "/error",
        (request, response) -> {
          try {
            response.getWriter().print(RequestInput.getCurrent().form());
          } catch (IllegalStateException gone) {
            response.getWriter().print("gone");
          }
        });

    assertThat(send(post("/a", FORM, "f=1")).body())
        .isEqualTo(container.equals("jetty") ? "gone" : "{f=[1]}");
  }

  @Test
  void keepsMoreFilesThanItHoldsOpen() throws Exception {
    server.route(
        "/a",
        (request, response) -> {
          holdForBackgroundWork();
          assertThat(request.getParts()).hasSize(20);
        });
    String file = part("name=\"doc\"; filename=\"f\"", "x".repeat(200));
    assertThat(send(post("/a", MULTIPART, file.repeat(20) + "--B--\r\n")).statusCode())
        .isEqualTo(200);
    RequestInput input = inputAfterRecycling();

    assertThat(copies()).hasSize(4);
    for (Upload upload : input.files().get("doc")) {
      assertThat(text(upload)).isEqualTo("x".repeat(200));
    }
    background.complete(true);
    await(await(operation).whenEnded());
    assertThat(copies()).isEmpty();
  }

  @Test
  void keepsAFormThatTheApplicationHadParsed() throws Exception {
    server.route(
        "/a",
        (request, response) -> {
          response.getWriter().print(request.getParameter("f"));
          operation.complete(Operation.getCurrent().get());
        });

    assertThat(send(post("/a", FORM, "f=mine")).body()).isEqualTo("mine");
    await(await(operation).whenEnded());
    assertThat(inputAfterRecycling().form("f")).contains("mine");
  }

  @ParameterizedTest
  @ValueSource(strings = {FORM, MULTIPART, "application/json"})
  void leavesTheBodyToAnApplicationThatReadsIt(String type) throws Exception {
    server.route(
        "/a",
        (request, response) -> {
          holdForBackgroundWork();
          RequestInput input = RequestInput.getCurrent();
          String before = input.query() + " " + input.cookies();
          InputStream body = request.getInputStream();
          String during = input.form() + " " + input.files() + " ";
          response.getWriter().print(before + during + new String(body.readAllBytes(), UTF_8));
        });

    assertThat(send(post("/a?q=1", type, "f=1")).body()).isEqualTo("{q=[1]} {}{} {} f=1");
  }

  @Test
  void leavesTheBodyToAnAsyncTask() throws Exception {
    server.route(
        "/a",
        (request, response) -> {
          holdForBackgroundWork();
          request.startAsync().dispatch("/b");
        });
    server.route("/b", (request, response) -> request.getReader().transferTo(response.getWriter()));

    assertThat(send(post("/a", FORM, "f=1")).body()).isEqualTo("f=1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"asks", "reads", "deletes", "moves", "completes", "dispatches", "fails"})
  void keepsUploadsUntilTheEnd(String handler) throws Exception {
    server.route(
        "/a",
        (request, response) -> {
          holdForBackgroundWork();
          if (!List.of("deletes", "moves").contains(handler)) {
            assertThat(RequestInput.getCurrent().form()).isNotEmpty();
          }
          switch (handler) {
            case "moves" -> {
              Path moved = server.temporary.resolve("moved");
              request.getPart("doc").write(moved.toString());
              Files.delete(moved);
            }
            case "reads" -> {
              assertThat(text(RequestInput.getCurrent().file("doc").get())).isEqualTo(LARGE);
              assertThat(request.getPart("doc").getInputStream()).hasContent(LARGE);
            }
            case "deletes" -> {
              for (Part part : request.getParts()) {
                part.delete();
              }
            }
            case "completes" -> {
              AsyncContext async = request.startAsync();
              async.start(async::complete);
            }
            case "dispatches" -> request.startAsync().dispatch("/other");
            case "fails" -> throw new IllegalStateException("on purpose");
            default -> {}
          }
        });
    int status = send(post("/a", MULTIPART, PARTS)).statusCode();
    RequestInput input = inputAfterRecycling();

    assertThat(status).isEqualTo(handler.equals("fails") ? 500 : 200);
    assertThat(input.form()).isEqualTo(Map.of("größe", List.of("süß")));
    assertThat(input.files()).containsOnlyKeys("doc");
    List<Upload> uploads = input.files().get("doc");
    assertThat(uploads).extracting(Upload::fileName).containsExactly("résumé.txt", "tiny.txt");
    assertThat(uploads).extracting(Upload::size).containsExactly(5000L, 1L);
    assertThat(text(uploads.get(0))).isEqualTo(LARGE);
    assertThat(text(uploads.get(1))).isEqualTo("t");
    assertThat(copies()).hasSize(2);

    background.complete(true);
    await(await(operation).whenEnded());
    assertThat(copies()).isEmpty();
    assertThatThrownBy(uploads.get(0)::open).hasMessageContaining("holdUntil");
  }

  private static List<Path> copies() throws IOException {
    // Not Files.walk, which fails if the container deletes a file of its own meanwhile.
    return copiesIn(directory).toList();
  }

  private static Stream<Path> copiesIn(Path path) {
    String[] names = path.toFile().list();
    return names == null
        ? Stream.of(path).filter(file -> file.getFileName().toString().startsWith("ambit-upload"))
        : Stream.of(names).flatMap(name -> copiesIn(path.resolve(name)));
  }

  @Test
  void backgroundWorkThatRacesWithRecyclingReadsOnlyItsOwnInput() throws Exception {
    int requests = 400;
    ExecutorService workers = Scope.propagating(Executors.newFixedThreadPool(2));
    Queue<String> faults = new ConcurrentLinkedQueue<>();
    CountDownLatch ended = new CountDownLatch(requests);
    server.route(
        "/a",
        (request, response) -> {
          String id = request.getHeader("Id");
          Operation.getCurrent().get().closeAtEnd(ended::countDown);
          workers.execute(
              () -> {
                try {
                  RequestInput input = RequestInput.getCurrent();
                  assertThat(input.cookie("id")).contains(id);
                  assertThat(input.merged().get("id")).containsExactly(id, id);
                } catch (AssertionError | RuntimeException e) {
                  // The task may ask too late, unless the request itself has asked.
                  if (Integer.parseInt(id) % 5 == 0 || !e.toString().contains("nobody asked")) {
                    faults.add(id + ": " + e);
                  }
                }
              });
          switch (Integer.parseInt(id) % 5) {
            case 0 -> assertThat(request.getParameterValues("id")).containsExactly(id, id);
            case 1 -> response.sendError(418);
            case 2 -> request.startAsync().dispatch("/other");
            case 3 -> workers.execute(request.startAsync()::complete);
            default -> {}
          }
        });
    List<Callable<Integer>> calls = new ArrayList<>();
    for (int i = 0; i < requests; i++) {
      String id = Integer.toString(i);
      calls.add(() -> postId(id));
    }

    ExecutorService clients = Executors.newFixedThreadPool(4);
    try {
      for (Future<Integer> status : clients.invokeAll(calls)) {
        assertThat(status.get()).isIn(200, 418);
      }
      assertThat(ended.await(60, SECONDS)).isTrue();
      assertThat(faults).isEmpty();
    } finally {
      clients.shutdown();
      workers.shutdown();
    }
  }

  /** Not with {@code HttpClient}, whose pool now and then closes a connection that is in use. */
  private static int postId(String id) throws IOException {
    HttpURLConnection call = (HttpURLConnection) server.uri("/a?id=" + id).toURL().openConnection();
    call.setReadTimeout(60_000);
    call.setRequestProperty("Content-Type", FORM);
    call.setRequestProperty("Id", id);
    call.setRequestProperty("Cookie", "id=" + id);
    call.setDoOutput(true);
    call.getOutputStream().write(("id=" + id).getBytes(UTF_8));
    return call.getResponseCode();
  }

  @Test
  void showsTheClientsInputInAForwardAndInAnErrorPage() throws Exception {
    server.route(
        "/a",
        (request, response) -> request.getRequestDispatcher("/b?q=2").forward(request, response));
    server.route("/b", (request, response) -> response.sendError(418));
    server.route(
        "/error",
        (request, response) -> {
          RequestInput input = RequestInput.getCurrent();
          response.getWriter().print(input.uri() + " " + input.query());
        });

    assertThat(get("/a?q=1").body()).isEqualTo("/a?q=1 {q=[1]}");
  }

  @Test
  void answersBadInputWithA4xxHoweverTheExceptionWasWrapped() throws Exception {
    server.route(
        "/a",
        (request, response) -> {
          Scope scope = Scope.getCurrent();
          try {
            CompletableFuture.runAsync(
                    scope.bind(
                        () -> {
                          assertThat(RequestInput.getCurrent().files()).isNotNull();
                          assertThat(RequestInput.getCurrent().merged()).isNotNull();
                        }))
                .join();
          } catch (RuntimeException e) {
            throw new ServletException("The handler failed", e);
          }
        });
    String huge = "x".repeat(TestServer.BODY_LIMIT + 1);
    String hugeFile = part("name=\"f\"; filename=\"f\"", huge) + "--B--\r\n";

    // Undertow's parser skips such a field.
    assertThat(rawStatus("/a", FORM, "f=%zz"))
        .as("malformed form")
        .isEqualTo(container.equals("undertow") ? 200 : 400);
    assertThat(rawStatus("/a?q=%zz", FORM, "f=1")).as("a form's query").isEqualTo(400);
    assertThat(rawStatus("/a?q=%zz", "text/plain", "")).as("query").isEqualTo(400);
    assertThat(rawStatus("/a", MULTIPART, "--B\r\nContent-Disposition: form-data; name=a\r\n\r\nx"))
        .as("cut-off part")
        .isEqualTo(400);
    assertThat(rawStatus("/a", FORM, "f=" + huge)).as("large form").isIn(400, 413);
    assertThat(rawStatus("/a", MULTIPART, hugeFile)).as("large file").isIn(400, 413);
    assertThat(rawStatus("/a", FORM, "f=1")).as("control").isEqualTo(200);
  }

  private static int rawStatus(String target, String type, String body) throws IOException {
    String head = "POST " + target + " HTTP/1.1\r\nHost: x\r\nContent-Type: " + type;
    try (Socket client =
        sendRaw(head + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body)) {
      return statusOf(client);
    }
  }
}
