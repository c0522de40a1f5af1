package dev.ambit.web;

import static dev.ambit.web.OnEachContainer.await;
import static dev.ambit.web.OnEachContainer.sendRaw;
import static dev.ambit.web.OnEachContainer.statusOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Requests that time out, and real clients that hang up. */
@ParameterizedClass
@MethodSource("dev.ambit.web.OnEachContainer#containers")
class AbandonedRequestCases {
  @TempDir static Path directory;
  private static TestServer server;

  @Parameter String container;

  private final ExecutorService pool = Executors.newFixedThreadPool(2);

  @BeforeParameterizedClassInvocation
  static void startServer(String container) throws Exception {
    server = TestServer.start(container, directory, true, AbandonedRequestCases::install);
  }

  private static void install(ServletContext context) {
    context.setInitParameter(ScopeFilter.ABORT_ABANDONED, "true");
    ScopeFilter.install(context);
  }

  @AfterParameterizedClassInvocation
  static void stopServer() throws Exception {
    server.stop();
  }

  @AfterEach
  void stopPool() {
    pool.shutdownNow();
  }

  /** Eight tasks of one request, of which two run until they are interrupted or released. */
  private final class FanOut {
    final CompletableFuture<Operation> operation = new CompletableFuture<>();
    final List<Future<?>> futures = new ArrayList<>();
    final CountDownLatch release = new CountDownLatch(1);
    private final CountDownLatch running = new CountDownLatch(2);
    private final AtomicInteger begun = new AtomicInteger();

    void start() throws InterruptedException {
      for (int i = 0; i < 8; i++) {
        futures.add(pool.submit(this::work));
      }
      running.await();
      operation.complete(Operation.getCurrent().orElseThrow());
    }

    private boolean work() throws InterruptedException {
      begun.incrementAndGet();
      running.countDown();
      release.await();
      return true;
    }

    void assertStopped() throws Exception {
      await(await(operation).whenEnded());
      assertThat(futures).allMatch(Future::isCancelled);
      assertThat(begun).hasValue(2);
    }

    void assertFinishes() throws Exception {
      release.countDown();
      await(await(operation).whenEnded());
      assertThat(await(operation).isCancelled()).isFalse();
      assertThat(begun).hasValue(8);
    }
  }

  private static String get(String path) {
    return "GET " + path + " HTTP/1.1\r\nHost: x\r\n\r\n";
  }

  private FanOut timeOutOn(TestServer on) throws Exception {
    FanOut work = new FanOut();
    on.route(
        "/slow",
        (request, response) -> {
          request.startAsync().setTimeout(1);
          work.start();
        });
    try (Socket client = sendRaw(on, get("/slow"))) {
      assertThat(statusOf(client)).isEqualTo(500);
    }
    return work;
  }

  @Test
  void aTimeoutAborts() throws Exception {
    timeOutOn(server).assertStopped();
  }

  @Test
  void withoutTheSettingTheWorkRunsOn() throws Exception {
    TestServer plain = TestServer.start(container, directory);
    try {
      timeOutOn(plain).assertFinishes();
    } finally {
      plain.stop();
    }
  }

  @Test
  void aClientThatHangsUpBeforeTheResponseAborts() throws Exception {
    FanOut work = new FanOut();
    CompletableFuture<String> blocked = new CompletableFuture<>();
    server.route(
        "/blocking",
        (request, response) -> {
          request.getInputStream().readAllBytes();
          work.start();
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException expected) {
            blocked.complete("interrupted");
          }
        });

    try (Socket client =
        sendRaw(server, "POST /blocking HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\n{}")) {
      await(work.operation);
    }

    work.assertStopped();
    assertThat(blocked).isCompletedWithValue("interrupted");
  }

  @Test
  void aClientThatResetsAnAsyncRequestAborts() throws Exception {
    FanOut work = new FanOut();
    server.route(
        "/async",
        (request, response) -> {
          AsyncContext async = request.startAsync();
          async.setTimeout(0);
          Operation.getCurrent().orElseThrow().onCancel(async::complete);
          work.start();
        });

    try (Socket client = sendRaw(server, get("/async"))) {
      await(work.operation);
      client.setSoLinger(true, 0);
    }

    work.assertStopped();
  }

  @Test
  void aClientThatLeavesAStreamAborts() throws Exception {
    FanOut work = new FanOut();
    server.route(
        "/stream",
        (request, response) -> {
          work.start();
          try {
            while (true) {
              response.getOutputStream().write(new byte[8_192]);
              response.getOutputStream().flush();
            }
          } catch (IOException gone) {
            // Even an application that hides the failure.
          }
        });

    try (Socket client = sendRaw(server, get("/stream"))) {
      assertThat(statusOf(client)).isEqualTo(200);
    }

    work.assertStopped();
  }

  /** Both last for two of the watchdog's rounds, and share them. */
  @Test
  void neitherASlowUploadNorAClientThatHasItsAnswerAborts() throws Exception {
    FanOut work = new FanOut();
    CompletableFuture<Boolean> uploadAborted = new CompletableFuture<>();
    server.route(
        "/answered",
        (request, response) -> {
          work.start();
          response.getWriter().close();
          await(uploadAborted);
        });
    server.route(
        "/upload",
        (request, response) -> {
          request.getInputStream().readAllBytes();
          uploadAborted.complete(Operation.getCurrent().orElseThrow().isAborted());
        });

    try (Socket client = sendRaw(server, get("/answered"))) {
      assertThat(statusOf(client)).isEqualTo(200);
    }
    try (Socket client =
        sendRaw(server, "PUT /upload HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n")) {
      client.setTcpNoDelay(true);
      for (long start = System.nanoTime();
          System.nanoTime() - start < MILLISECONDS.toNanos(550); ) {
        client.getOutputStream().write(new byte[] {'1', '\r', '\n', 'x', '\r', '\n'});
        LockSupport.parkNanos(10_000);
      }
      client.getOutputStream().write(new byte[] {'0', '\r', '\n', '\r', '\n'});
      assertThat(statusOf(client)).isEqualTo(200);
    }

    assertThat(await(uploadAborted)).isFalse();
    work.assertFinishes();
  }
}
