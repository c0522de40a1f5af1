package dev.ambit.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import dev.ambit.testing.Gc;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class ScopeFilterTest extends OnEachContainer {
  private final List<String> steps = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Operation> first = new CompletableFuture<>();
  private final ScopeLocal<AutoCloseable> service =
      ScopeLocal.closing(() -> () -> steps.add("closed"));

  /** Notes a step, and whether it was in the first step's scope with its service still open. */
  private void step(String name) {
    try {
      first.complete(Operation.getCurrent().orElseThrow());
      assertThat(service.get()).isNotNull();
      steps.add(Scope.getCurrent().equals(first.join().scope()) ? name : name + " elsewhere");
    } catch (RuntimeException e) {
      steps.add(name + ": " + e);
    }
  }

  private List<String> stepsAtEnd() throws Exception {
    await(await(first).whenEnded());
    return steps;
  }

  private void routeStep(String name) {
    server.route("/" + name, (request, response) -> step(name));
  }

  /** Routes {@code /a} to the step "a", followed by a handler. */
  private void routeFirstStep(TestServer.Handler then) {
    server.route(
        "/a",
        (request, response) -> {
          step("a");
          then.handle(request, response);
        });
  }

  private AsyncContext startListening(HttpServletRequest request) {
    AsyncContext async = request.startAsync();
    async.addListener(new Steps());
    return async;
  }

  private void routeAsync(String dispatchTo) {
    routeFirstStep(
        (request, response) -> {
          AsyncContext async = request.startAsync();
          async.start(() -> async.dispatch(dispatchTo));
        });
  }

  private class Steps implements AsyncListener {
    @Override
    public void onStartAsync(AsyncEvent event) {
      step("restart");
      event.getAsyncContext().addListener(this);
    }

    @Override
    public void onTimeout(AsyncEvent event) {
      step("timeout");
    }

    @Override
    public void onError(AsyncEvent event) {
      step("failed");
    }

    @Override
    public void onComplete(AsyncEvent event) {
      step("complete");
    }
  }

  @Test
  void namesTheOperationWithoutQueryOrPathParameters() throws Exception {
    routeStep("a");
    get("/a;jsessionid=secret?token=secret");

    assertThat(stepsAtEnd()).containsExactly("a", "closed");
    assertThat(await(first).name()).isEqualTo("GET /a");
  }

  @Test
  void startsEachRequestFromTheRootEvenIfItsThreadIsInAScope() throws Exception {
    ScopeLocal<String> user = ScopeLocal.inheritable();
    CompletableFuture<String> seen = new CompletableFuture<>();
    server.route(
        "/a",
        (request, response) -> {
          user.set("alice");
          step("a");
          // Another request, as far as the filter can tell, on a thread that is in this one.
          new ScopeFilter()
              .doFilter(
                  standInFor(request, DispatcherType.REQUEST),
                  response,
                  (inner, unused) ->
                      seen.complete(
                          user.get() + " " + first.join().scope().equals(Scope.getCurrent())));
        });
    get("/a");

    assertThat(await(seen)).isEqualTo("null false");
  }

  @Test
  void keepsTheScopeInADispatchWithARequestOfItsOwn() throws Exception {
    routeFirstStep(
        (request, response) ->
            new ScopeFilter()
                .doFilter(
                    standInFor(request, DispatcherType.FORWARD),
                    response,
                    (inner, unused) -> step("other context")));
    get("/a");

    assertThat(stepsAtEnd()).containsExactly("a", "other context", "closed");
  }

  /** Returns a request that is no wrapper of the given one. */
  private static HttpServletRequest standInFor(HttpServletRequest request, DispatcherType type) {
    return (HttpServletRequest)
        Proxy.newProxyInstance(
            ScopeFilterTest.class.getClassLoader(),
            new Class<?>[] {HttpServletRequest.class},
            (proxy, method, arguments) ->
                method.getName().equals("getDispatcherType")
                    ? type
                    : method.invoke(request, arguments));
  }

  @Test
  void keepsTheScopeAcrossIncludeForwardAndASecondFilter() throws Exception {
    routeStep("included");
    routeStep("forwarded");
    routeFirstStep(
        (request, response) -> {
          new ScopeFilter().doFilter(request, response, (inner, unused) -> step("twice"));
          request.getRequestDispatcher("/included").include(request, response);
          request.getRequestDispatcher("/forwarded").forward(request, response);
          step("back");
        });
    get("/a");

    assertThat(stepsAtEnd())
        .containsExactly("a", "twice", "included", "forwarded", "back", "closed");
  }

  @Test
  void staysOpenForTheErrorPageOfAnException() throws Exception {
    routeStep("error");
    routeFirstStep(
        (request, response) -> {
          throw new IllegalStateException("on purpose");
        });

    assertThat(get("/a").statusCode()).isEqualTo(500);
    assertThat(stepsAtEnd()).containsExactly("a", "error", "closed");
  }

  @Test
  void staysOpenForTheErrorPageOfAStatus() throws Exception {
    routeStep("error");
    routeFirstStep((request, response) -> response.sendError(418));

    assertThat(get("/a").statusCode()).isEqualTo(418);
    assertThat(stepsAtEnd()).containsExactly("a", "error", "closed");
  }

  @Test
  void closesAnErrorWithoutAPageOnTheContainersThreadNotOnATimer() throws Exception {
    CompletableFuture<String> closer = new CompletableFuture<>();
    routeFirstStep(
        (request, response) -> {
          first.join().closeAtEnd(() -> closer.complete(Thread.currentThread().getName()));
          response.sendError(403);
        });

    assertThat(get("/a").statusCode()).isEqualTo(403);
    assertThat(stepsAtEnd()).containsExactly("a", "closed");
    assertThat(await(closer)).matches("(qtp|http-nio|XNIO).*");
  }

  @Test
  void keepsTheScopeAcrossTwoAsyncCycles() throws Exception {
    TaskLocal<String> tag = new TaskLocal<>();
    routeFirstStep(
        (request, response) -> {
          AsyncContext async = startListening(request);
          assertThat(request.getAsyncContext()).isSameAs(async);
          tag.set("tagged");
          async.start(
              () -> {
                step(tag.get());
                async.dispatch("/b");
              });
        });
    server.route(
        "/b",
        (request, response) -> {
          step("b");
          request.startAsync(request, response).dispatch("/c");
        });
    routeStep("c");

    assertThat(get("/a").statusCode()).isEqualTo(200);
    assertThat(stepsAtEnd())
        .containsExactly("a", "tagged", "b", "restart", "c", "complete", "closed");
  }

  @Test
  void staysOpenUntilAStrangerCompletesTheResponse() throws Exception {
    CompletableFuture<AsyncContext> parked = new CompletableFuture<>();
    routeFirstStep((request, response) -> parked.complete(startListening(request)));
    try (Socket client = sendRaw("GET /a HTTP/1.1\r\nHost: x\r\n\r\n")) {
      AsyncContext async = await(parked);
      get("/other");
      assertThat(steps).containsExactly("a");
      new Scope().run(async::complete);
      assertThat(statusOf(client)).isEqualTo(200);
    }

    assertThat(stepsAtEnd()).containsExactly("a", "complete", "closed");
  }

  @Test
  void closesAfterCompletionInsideTheDispatch() throws Exception {
    routeFirstStep((request, response) -> startListening(request).complete());
    get("/a");

    assertThat(stepsAtEnd()).containsExactly("a", "complete", "closed");
  }

  @Test
  void closesAfterATimeoutAndItsErrorPage() throws Exception {
    routeStep("error");
    routeFirstStep((request, response) -> startListening(request).setTimeout(20));

    assertThat(get("/a").statusCode()).isEqualTo(500);
    assertThat(stepsAtEnd()).containsExactly("a", "timeout", "error", "complete", "closed");
    assertThat(await(first).isCancelled()).isFalse();
  }

  @Test
  void closesAfterAnExceptionThatFollowsStartAsync() throws Exception {
    routeStep("error");
    routeFirstStep(
        (request, response) -> {
          startListening(request);
          throw new IllegalStateException("on purpose");
        });

    assertThat(get("/a").statusCode()).isEqualTo(500);
    // The order is the container's, and Tomcat 10 leaves out onComplete.
    assertThat(stepsAtEnd())
        .contains("failed", "error")
        .isSubsetOf("a", "failed", "error", "complete", "closed")
        .endsWith("closed");
  }

  @Test
  void staysOpenForTheErrorPageOfAnExceptionInAnAsyncDispatch() throws Exception {
    routeAsync("/b");
    routeStep("error");
    server.route(
        "/b",
        (request, response) -> {
          throw new IllegalStateException("on purpose");
        });

    assertThat(get("/a").statusCode()).isEqualTo(500);
    assertThat(stepsAtEnd()).containsExactly("a", "error", "closed");
  }

  @Test
  void staysOpenForTheErrorPageOfAStatusInAnAsyncDispatch() throws Exception {
    routeAsync("/b");
    routeStep("error");
    server.route("/b", (request, response) -> response.sendError(418));

    assertThat(get("/a").statusCode()).isEqualTo(418);
    assertThat(stepsAtEnd()).containsExactly("a", "error", "closed");
  }

  @Test
  void closesAnAsyncErrorWithoutAPage() throws Exception {
    routeAsync("/b");
    server.route("/b", (request, response) -> response.sendError(403));

    assertThat(get("/a").statusCode()).isEqualTo(403);
    assertThat(stepsAtEnd()).containsExactly("a", "closed");
  }

  @Test
  void staysOpenForTheErrorPageOfAStatusSentBeforeCompletion() throws Exception {
    routeStep("error");
    routeFirstStep(
        (request, response) -> {
          AsyncContext async = request.startAsync();
          response.sendError(418);
          async.complete();
        });

    assertThat(get("/a").statusCode()).isEqualTo(418);
    assertThat(stepsAtEnd()).containsExactly("a", "error", "closed");
  }

  @Test
  void runsAReadListenerInTheScope() throws Exception {
    routeFirstStep(
        (request, response) -> {
          AsyncContext async = request.startAsync();
          ServletInputStream body = async.getRequest().getInputStream();
          body.setReadListener(
              new ReadListener() {
                @Override
                public void onDataAvailable() throws IOException {
                  while (body.isReady() && body.read() >= 0) {
                    step("byte");
                  }
                }

                @Override
                public void onAllDataRead() {
                  step("all");
                  async.complete();
                }

                @Override
                public void onError(Throwable failure) {
                  step("failed");
                }
              });
        });
    try (Socket client = sendRaw("POST /a HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\nx")) {
      await(first);
      client.getOutputStream().write("y".getBytes(UTF_8));
      assertThat(statusOf(client)).isEqualTo(200);
    }

    assertThat(stepsAtEnd()).containsExactly("a", "byte", "byte", "all", "closed");
  }

  @Test
  void closesWhenTheClientLeavesAWriteListener() throws Exception {
    routeFirstStep(
        (request, response) -> {
          AsyncContext async = request.startAsync();
          async.setTimeout(0);
          ServletOutputStream body = async.getResponse().getOutputStream();
          body.setWriteListener(
              new WriteListener() {
                @Override
                public void onWritePossible() throws IOException {
                  step("write");
                  while (body.isReady()) {
                    body.write(new byte[65_536]);
                  }
                }

                @Override
                public void onError(Throwable failure) {
                  step("failed");
                  async.complete();
                }
              });
        });
    try (Socket client = sendRaw("GET /a HTTP/1.1\r\nHost: x\r\n\r\n")) {
      assertThat(statusOf(client)).isEqualTo(200);
    }

    // Undertow does not always tell the listener.
    assertThat(stepsAtEnd())
        .contains("write", container.equals("undertow") ? "a" : "failed")
        .isSubsetOf("a", "write", "failed", "closed")
        .endsWith("closed");
  }

  @Test
  void closesWhenTheClientLeavesABlockingWrite() throws Exception {
    routeFirstStep(
        (request, response) -> {
          while (true) {
            response.getOutputStream().write(new byte[65_536]);
          }
        });
    try (Socket client = sendRaw("GET /a HTTP/1.1\r\nHost: x\r\n\r\n")) {
      assertThat(statusOf(client)).isEqualTo(200);
    }

    assertThat(stepsAtEnd()).containsExactly("a", "closed");
  }

  /** Tomcat calls no listener for most of these. */
  @Test
  void endsEveryAsyncUploadThatItsClientResets() throws Exception {
    int uploads = 20;
    CountDownLatch reading = new CountDownLatch(uploads);
    CountDownLatch ended = new CountDownLatch(uploads);
    // A server of its own, because Tomcat can blame such an error on a later request.
    TestServer own = TestServer.start(container, directory);
    own.route(
        "/a",
        (request, response) -> {
          Operation.getCurrent().orElseThrow().closeAtEnd(ended::countDown);
          AsyncContext async = request.startAsync();
          async.setTimeout(0);
          ServletInputStream body = request.getInputStream();
          async.start(
              () -> {
                try {
                  reading.countDown();
                  body.readAllBytes();
                } catch (IOException reset) {
                  async.complete();
                }
              });
        });
    List<Socket> clients = new ArrayList<>();
    try {
      for (int i = 0; i < uploads; i++) {
        clients.add(sendRaw(own, "POST /a HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\nx"));
      }
      assertThat(reading.await(30, SECONDS)).isTrue();
      for (Socket client : clients) {
        client.setSoLinger(true, 0);
        client.close();
      }

      assertThat(ended.await(30, SECONDS)).isTrue();
    } finally {
      own.stop();
    }
  }

  @Test
  void handsOutTheSameRequestAndResponseAfterStartAsync() throws Exception {
    routeFirstStep(
        (request, response) -> {
          AsyncContext async = request.startAsync();
          assertThat(async.getRequest()).isSameAs(request).isSameAs(async.getRequest());
          assertThat(async.getResponse()).isSameAs(response).isSameAs(async.getResponse());
          assertThat(async.hasOriginalRequestAndResponse()).isTrue();
          step("same");
          async.complete();
        });
    get("/a");

    assertThat(stepsAtEnd()).containsExactly("a", "same", "closed");
  }

  @Test
  void carriesTaskValuesToTheNextDispatch() throws Exception {
    TaskLocal<String> tag = new TaskLocal<>();
    server.route("/b", (request, response) -> step(tag.get()));
    routeFirstStep(
        (request, response) -> {
          request.startAsync().dispatch("/b");
          tag.set("first dispatch");
        });
    get("/a");

    assertThat(stepsAtEnd()).containsExactly("a", "first dispatch", "closed");
  }

  @Test
  void sharesTaskValuesWithTheTargetOfAnInclude() throws Exception {
    TaskLocal<String> tag = new TaskLocal<>();
    server.route("/b", (request, response) -> tag.set(tag.get() + " and target"));
    routeFirstStep(
        (request, response) -> {
          tag.set("caller");
          request.getRequestDispatcher("/b").include(request, response);
          step(tag.get());
        });
    get("/a");

    assertThat(stepsAtEnd()).containsExactly("a", "caller and target", "closed");
  }

  @Test
  void endsOnlyAfterBackgroundWork() throws Exception {
    ExecutorService plain = Executors.newSingleThreadExecutor();
    ExecutorService pool = Scope.isAgentActive() ? plain : Scope.propagating(plain);
    CompletableFuture<Boolean> responded = new CompletableFuture<>();
    routeFirstStep(
        (request, response) -> {
          pool.execute(
              () -> {
                responded.orTimeout(60, SECONDS).join();
                step("later");
              });
        });
    try {
      get("/a");
      responded.complete(true);
      assertThat(stepsAtEnd()).containsExactly("a", "later", "closed");
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void keepsNoScopeOfAnIdleConnection() throws Exception {
    List<WeakReference<Scope>> scopes = new CopyOnWriteArrayList<>();
    server.route(
        "/a",
        (request, response) -> {
          scopes.add(new WeakReference<>(Scope.getCurrent()));
          if (request.getQueryString() != null) {
            AsyncContext async = request.startAsync();
            async.start(async::complete);
          }
        });
    for (String target : List.of("/a", "/a?async")) {
      HttpResponse<String> response = get(target);
      assertThat(response.statusCode()).isEqualTo(200);
    }

    assertThat(scopes).hasSize(2).allSatisfy(Gc::awaitCollected);
  }
}
