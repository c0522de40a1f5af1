package dev.ambit;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The examples of the pages on operations and diagnostics. */
class OperationGuideTest {
  static final ScopeLocal<Session> SESSION = ScopeLocal.closing(Session::open);

  static final class Session implements AutoCloseable {
    static volatile Session latest;

    final List<String> events = new CopyOnWriteArrayList<>();

    static Session open() {
      latest = new Session();
      return latest;
    }

    void save(String what) {
      events.add(what);
    }

    @Override
    public void close() {
      events.add("closed");
    }
  }

  @Test
  void backgroundWorkKeepsTheService() throws Exception {
    ExecutorService pool = Scope.propagating(Executors.newSingleThreadExecutor());
    CompletableFuture<Boolean> ownerDone = new CompletableFuture<>();
    pool.execute(ownerDone::join);

    Runnable job =
        () -> {
          SESSION.get().save("order");
          pool.execute(() -> SESSION.get().save("audit record"));
        };
    try (Operation operation = Operation.start("place order")) {
      operation.run(job);
    }
    Session used = Session.latest;
    ownerDone.complete(true);
    pool.shutdown();

    assertThat(pool.awaitTermination(30, SECONDS)).isTrue();
    assertThat(used.events).containsExactly("order", "audit record", "closed");
  }

  @Test
  void aPendingStageNeedsAHold() {
    CompletableFuture<String> reply = new CompletableFuture<>();
    Operation owner = Operation.start("wait");
    Session session;
    try (owner;
        Scope.Entry entry = owner.scope().enter()) {
      session = SESSION.get();
      Operation operation = Operation.getCurrent().orElseThrow();
      operation.holdUntil(reply.thenAccept(text -> SESSION.get().save(text)));
    }
    assertThat(session.events).isEmpty();

    // Without the agent, a stage runs in the scope of whoever completes it.
    owner.scope().run(() -> reply.complete("reply"));
    assertThat(session.events).containsExactly("reply", "closed");
  }

  @Test
  void aDeadlineAbortsAllButShieldedWork() throws Exception {
    ExecutorService pool = Scope.propagating(Executors.newSingleThreadExecutor());
    CompletableFuture<Boolean> aborted = new CompletableFuture<>();
    pool.execute(aborted::join);
    List<String> log = new CopyOnWriteArrayList<>();
    Future<?> search;
    try (Operation operation = Operation.start("search");
        Scope.Entry entry = operation.scope().enter()) {
      operation.onCancel(operation::abort);
      operation.cancelAfter(Duration.ofSeconds(2));

      search = pool.submit(() -> log.add("search"));
      Operation.runShielded(() -> pool.execute(() -> log.add("audit record")));

      operation.cancelAfter(Duration.ZERO);
      aborted.complete(true);
    }
    pool.shutdown();

    assertThat(pool.awaitTermination(30, SECONDS)).isTrue();
    assertThat(search).isCancelled();
    assertThat(log).containsExactly("audit record");
  }

  @Test
  void anOperationHasTagsAndABill() {
    List<String> lines = new CopyOnWriteArrayList<>();
    Consumer<String> log = lines::add;
    try (Registration metering = Diagnostics.meterUsage();
        Operation operation = Operation.start("report")) {
      operation.tag("tenant", "acme");
      operation.whenEnded().thenRun(() -> log.accept(operation.tags() + " " + operation.usage()));
    }

    assertThat(lines).singleElement().asString().startsWith("{tenant=acme} Usage[cpuTime=");
  }

  @Test
  void diagnosticsShowWhatRuns() {
    List<String> lines = new CopyOnWriteArrayList<>();
    Consumer<String> log = lines::add;
    try (Operation operation = Operation.start("report")) {
      for (Diagnostics.LiveOperation live : Diagnostics.liveOperations()) {
        log.accept(live.name() + " is " + live.state() + ", held by " + live.holders());
      }

      try (Trace trace = Trace.start(10_000)) {
        operation.run(() -> log.accept("working"));
        for (Trace.Stay stay : trace.stays()) {
          log.accept(stay.threadName() + " ran " + stay.operationName());
        }
      }
    }

    assertThat(lines)
        .contains(
            "report is OPEN, held by nothing", Thread.currentThread().getName() + " ran report");
  }
}
