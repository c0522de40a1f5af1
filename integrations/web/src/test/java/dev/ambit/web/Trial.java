package dev.ambit.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** One request to one server: what was seen of it and, behind the filter, which promises broke. */
final class Trial {
  private static final ScopeLocal<Service> SERVICE = ScopeLocal.closing(Service::new);

  final RandomRequest request;
  final TrialClient client;
  final boolean filtered;

  // One list for each source, since the order between them is a matter of timing.
  final List<String> steps = new CopyOnWriteArrayList<>();
  final List<String> asyncEvents = new CopyOnWriteArrayList<>();
  final List<String> requestEvents = new CopyOnWriteArrayList<>();
  volatile List<String> response = List.of();

  final Queue<String> faults = new ConcurrentLinkedQueue<>();
  final AtomicInteger dispatches = new AtomicInteger();

  /** Completes when the container's latest dispatch has left all filters. */
  volatile CompletableFuture<Boolean> dispatchReturned = new CompletableFuture<>();

  /** Whether the first thing that the application did with the body was to have it parsed. */
  volatile boolean formParsed;

  volatile boolean bodyTouched;

  /** After that, what Jetty has left of the parameters depends on any wrapper being there. */
  volatile boolean readFailed;

  /** Ends a request that the container itself would leave open for ever. */
  volatile Runnable rescue = () -> {};

  private final CompletableFuture<Operation> operation = new CompletableFuture<>();
  private final CompletableFuture<Boolean> lateWorkDone = new CompletableFuture<>();
  private volatile Service service;
  private volatile Runnable lateWork;

  private static final class Service implements AutoCloseable {
    final AtomicInteger closes = new AtomicInteger();

    @Override
    public void close() {
      closes.incrementAndGet();
    }
  }

  Trial(RandomRequest request, boolean filtered) {
    this.request = request;
    this.filtered = filtered;
    client = new TrialClient(request);
  }

  List<List<String>> outcome() {
    return List.of(
        response, List.copyOf(steps), List.copyOf(asyncEvents), List.copyOf(requestEvents));
  }

  /** Checks that the calling code is in the request's operation, whose service is open. */
  void checkScope(String where) {
    check(
        where,
        () -> {
          Operation current = Operation.getCurrent().orElseThrow();
          operation.complete(current);
          require(current == operation.join(), "another operation");
          service = SERVICE.get();
        });
  }

  /** Starts a task that races with the response. It asks for no body. */
  void startBackgroundTask(Executor pool) {
    pool.execute(
        () -> {
          checkScope("background task");
          check("background task", this::requireHead);
        });
  }

  /** Leaves work that {@link #runLateWork} runs long after the response. */
  void leaveLateWork(boolean holding) {
    check(
        "leaving work",
        () -> {
          if (holding) {
            operation.join().holdUntil(lateWorkDone);
          }
          lateWork =
              Scope.getCurrent()
                  .bind(
                      () -> {
                        check("late work", this::requireHead);
                        if (holding) {
                          checkScope("late work");
                          check("late work", this::requireForm);
                        }
                      });
        });
  }

  void runLateWork() {
    if (lateWork != null) {
      lateWork.run();
    }
    lateWorkDone.complete(true);
  }

  private void requireHead() {
    RequestInput input = RequestInput.getCurrent();
    require(input.uri().equals(request.target), "the URI " + input.uri());
    String cookie = "id=" + request.seed;
    require(
        input.header("cookie").orElseThrow().split(";", -1)[0].equals(cookie),
        "the headers " + input.headers());
    if (!request.extraHeader.startsWith("Cookie")) {
      require(input.cookie("id").orElseThrow().equals("" + request.seed), "another cookie");
    }
  }

  private void requireForm() throws IOException {
    if (!formParsed || !request.hasCleanForm()) {
      return;
    }
    RequestInput input = RequestInput.getCurrent();
    Map<String, List<String>> form = input.form();
    require(
        List.of("" + request.seed).equals(form.get("f")) && form.size() == 2, "the form " + form);
    if (request.isMultipart()) {
      try (InputStream content = input.file("doc").orElseThrow().open()) {
        require(new String(content.readAllBytes(), UTF_8).equals(request.upload()), "an upload");
      }
    }
  }

  void rescue() {
    try {
      rescue.run();
    } catch (RuntimeException alreadyOver) {
      // Then the operation must end unaided.
    }
  }

  boolean hasEnded() {
    Service opened = service;
    return !operation.isDone()
        || (operation.join().whenEnded().toCompletableFuture().isDone()
            && (opened == null || opened.closes.get() == 1));
  }

  interface Check {
    void run() throws Exception;
  }

  private void check(String where, Check check) {
    try {
      if (filtered) {
        check.run();
      }
    } catch (Exception failure) {
      faults.add(where + ": " + failure);
    }
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalStateException("Found " + otherwise);
    }
  }
}
