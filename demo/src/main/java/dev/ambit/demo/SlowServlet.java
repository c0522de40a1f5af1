package dev.ambit.demo;

import dev.ambit.Operation;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** A report whose tasks would fill the shared pool for half a minute, and its deadline. */
@SuppressWarnings("serial")
final class SlowServlet extends HttpServlet {
  private static final int TASKS = 8;
  private static final Duration EACH = Duration.ofSeconds(10);
  private static final Duration DEADLINE = Duration.ofMillis(200);

  private final Executor workers;

  SlowServlet(Executor workers) {
    this.workers = workers;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response) {
    Operation operation = Operation.getCurrent().orElseThrow();
    operation.onCancel(operation::abort);
    operation.cancelAfter(DEADLINE);

    AsyncContext async = request.startAsync();
    async.setTimeout(0);
    AtomicInteger begun = new AtomicInteger();
    CompletableFuture<?>[] parts = new CompletableFuture<?>[TASKS];
    Arrays.setAll(parts, part -> CompletableFuture.runAsync(() -> crunch(begun), workers));
    var unused =
        CompletableFuture.allOf(parts).whenComplete((none, failure) -> answer(async, begun.get()));
  }

  /** Like most code, this knows nothing of Ambit. */
  private static void crunch(AtomicInteger begun) {
    begun.incrementAndGet();
    try {
      Thread.sleep(EACH);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void answer(AsyncContext async, int begun) {
    HttpServletResponse response = (HttpServletResponse) async.getResponse();
    response.setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
    try {
      response
          .getWriter()
          .print(
              "aborted after %d ms: %d tasks were interrupted, and %d never ran\n"
                  .formatted(DEADLINE.toMillis(), begun, TASKS - begun));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      async.complete();
    }
  }
}
