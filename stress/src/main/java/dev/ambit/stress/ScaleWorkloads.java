package dev.ambit.stress;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import dev.ambit.coroutines.Generator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * Operations that are many, deep or long. The job and the socket last as long as the soak, so that
 * its heap shows whatever they keep.
 */
final class ScaleWorkloads implements Workload {
  private static final int RUNS = 5_000;
  private static final int DEPTH = 3_000;
  private static final int STUCK = 32;
  private static final int MESSAGES = 5_000;
  private static final int VARIABLES = 2_048;

  /** The engine's logger, kept so that its filter is. */
  private static final Logger LOGGER = Logger.getLogger("dev.ambit");

  private final AtomicInteger open = new AtomicInteger();
  private final ScopeLocal<AutoCloseable> service = ScopeLocal.closing(this::openService);
  private final ScopeLocal<byte[]> payload = new ScopeLocal<>();
  private final ExecutorService jobThread = Executors.newSingleThreadExecutor();
  private final Operation application = Operation.start("application");
  private final Operation socket = Operation.start("socket");
  private Operation latestRun = inside(application, "job");

  ScaleWorkloads() {
    LOGGER.setFilter(warning -> !warning.getMessage().contains("operation \"stuck\""));
  }

  private AutoCloseable openService() {
    open.incrementAndGet();
    return open::decrementAndGet;
  }

  private static Operation inside(Operation outer, String name) {
    return outer.scope().call(() -> Operation.start(name));
  }

  private static void await(Operation operation) throws Exception {
    operation.whenEnded().toCompletableFuture().get(1, TimeUnit.MINUTES);
  }

  private static void check(boolean holds, String claim) {
    if (!holds) {
      throw new AssertionError("Expected that " + claim);
    }
  }

  @Override
  public void round() throws Exception {
    int openBefore = open.get();
    runsThatEachStartTheNext(openBefore);
    aDeepFamily();
    forcedEnds();
    check(open.get() == openBefore, "the round's services are closed");
    socket.scope().run(this::messages);
    check(open.get() < 1000, "removed services do not pile up");
    manyVariables();
  }

  private void runsThatEachStartTheNext(int openBefore) throws Exception {
    CompletableFuture<Operation> last = new CompletableFuture<>();
    Operation first = latestRun;
    jobThread.execute(() -> run(first, RUNS, openBefore, last));
    latestRun = last.get(1, TimeUnit.MINUTES);
    // The run before the last ends with its task.
    jobThread.submit(() -> {}).get();
  }

  private void run(Operation run, int left, int openBefore, CompletableFuture<Operation> last) {
    if (left == 0) {
      last.complete(run);
    } else if (open.get() > openBefore + 1) {
      last.completeExceptionally(new AssertionError("Earlier runs' services are still open"));
    } else {
      try (run) {
        service.get(run.scope());
        Runnable next = () -> run(Operation.start("job"), left - 1, openBefore, last);
        run.scope().run(() -> jobThread.execute(next));
      }
    }
  }

  private void aDeepFamily() throws Exception {
    List<Operation> chain = new ArrayList<>(List.of(inside(application, "deep")));
    for (int depth = 1; depth < DEPTH; depth++) {
      Operation outer = chain.get(depth - 1);
      Operation inner = inside(outer, "deep");
      service.get(inner.scope());
      outer.holdUntil(inner.whenEnded());
      outer.close();
      chain.add(inner);
    }
    chain.get(0).cancel();
    check(chain.stream().allMatch(Operation::isCancelled), "the whole family is cancelled");
    chain.get(DEPTH - 1).close();
    await(chain.get(0));
  }

  private void forcedEnds() throws Exception {
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    CountDownLatch entered = new CountDownLatch(STUCK);
    List<Operation> stuck = Stream.generate(() -> Operation.start("stuck")).limit(STUCK).toList();
    Runnable request =
        () -> {
          service.get();
          entered.countDown();
          release.join();
        };
    stuck.forEach(operation -> new Thread(operation.scope().bind(request)).start());
    entered.await();
    stuck.forEach(operation -> operation.closeWithin(Duration.ZERO));
    for (Operation operation : stuck) {
      await(operation);
    }
    release.complete(true);
  }

  private void messages() {
    for (int message = 0; message < MESSAGES; message++) {
      check(!socket.whenEnded().toCompletableFuture().isDone(), "the socket is open");
      byte[] bytes = new byte[100];
      Generator<byte[]> abandoned = Generator.of(out -> out.emitAll(List.of(bytes, bytes)));
      check(abandoned.stream().findFirst().isPresent(), "a generator has its first element");
      new Scope()
          .run(
              () -> {
                payload.set(bytes);
                service.get();
                service.remove();
              });
    }
  }

  private static void manyVariables() {
    List<ScopeLocal<Integer>> shared =
        Stream.generate(ScopeLocal<Integer>::new).limit(VARIABLES).toList();
    List<TaskLocal<Integer>> own =
        Stream.generate(TaskLocal<Integer>::new).limit(VARIABLES).toList();
    new Scope()
        .run(
            () -> {
              for (int i = 0; i < VARIABLES; i++) {
                check(shared.get(i).get() == null && own.get(i).get() == null, "each is unset");
                shared.get(i).set(i);
                own.get(i).set(i);
              }
              for (int i = 0; i < VARIABLES; i++) {
                Integer written = i;
                check(
                    written.equals(shared.get(i).get()) && written.equals(own.get(i).get()),
                    "each has its value");
              }
            });
  }

  @Override
  public void finish() {
    application.cancel();
    check(latestRun.isCancelled(), "the job is cancelled with its application");
    List.of(latestRun, application, socket).forEach(Operation::close);
    check(open.get() == 0, "every service is closed");
    jobThread.shutdown();
  }
}
