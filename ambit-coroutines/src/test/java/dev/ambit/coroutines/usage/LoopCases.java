package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.Operation;
import dev.ambit.Registration;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.coroutines.Fiber;
import dev.ambit.coroutines.Loop;
import dev.ambit.testing.Gc;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A loop, on each kind of executor. */
abstract class LoopCases extends Scopes {
  static final class OnTheJdk extends LoopCases {
    OnTheJdk() {
      super(Executors.newSingleThreadScheduledExecutor());
    }

    @Override
    void stop() {
      executor.shutdownNow();
    }

    @Test
    void coroutinesWhoseTurnShutdownNowTookAreClosedAndLetGo() throws Exception {
      Loop loop = new Loop(executor);
      CompletableFuture<String> later = new CompletableFuture<>();
      CompletableFuture<String> waiting = loop.go(() -> Loop.await(later));
      loop.go(() -> null).join();
      CountDownLatch blocked = new CountDownLatch(1);
      Future<?> blocker =
          executor.submit(
              () -> {
                blocked.countDown();
                return new CompletableFuture<>().get();
              });
      blocked.await();
      Operation job = Operation.start("job");
      CompletableFuture<Boolean> ready = job.scope().call(() -> loop.go(() -> log.add("ran")));
      job.close();
      assertThat(job.isHeld()).isTrue();

      List<Future<Throwable>> failures =
          List.of(
              ready.handle((value, thrown) -> thrown), waiting.handle((value, thrown) -> thrown));
      stop();
      later.complete("late");

      for (Future<Throwable> failure : failures) {
        assertThat(failure.get(60, TimeUnit.SECONDS))
            .isInstanceOf(RejectedExecutionException.class);
      }
      job.whenEnded().toCompletableFuture().get(60, TimeUnit.SECONDS);
      assertThat(log).isEmpty();
      assertThatThrownBy(blocker::get).hasCauseInstanceOf(InterruptedException.class);
    }
  }

  static final class OnNetty extends LoopCases {
    OnNetty() {
      super(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()).next());
    }

    @Override
    void stop() {
      ((EventLoop) executor).shutdownGracefully(0, 0, TimeUnit.SECONDS).syncUninterruptibly();
    }
  }

  final ScheduledExecutorService executor;
  private final Loop loop;
  private final Warnings warnings = new Warnings();
  private final CompletableFuture<String> never = new CompletableFuture<>();
  private int unguarded;

  LoopCases(ScheduledExecutorService executor) {
    this.executor = executor;
    this.loop = new Loop(executor);
  }

  abstract void stop();

  @AfterEach
  final void stopAndExpectNoWarning() {
    stop();
    warnings.close();
  }

  private <T> CompletableFuture<T> go(Scope scope, Callable<T> body) {
    return scope.call(() -> loop.go(body));
  }

  /** Returns once each coroutine that was ready has had a turn. */
  private void settle() {
    loop.go(() -> null).join();
  }

  /** Lets no coroutine run until all that the action starts are queued. */
  private <T> T together(Callable<T> action) throws Exception {
    return executor.submit(action).get();
  }

  private Object takeTurns(String name) {
    for (int turn = 0; turn < 2; turn++) {
      note(name);
      Loop.sleep(Duration.ZERO);
    }
    return null;
  }

  @Test
  void coroutinesInterleaveEachInItsScope() throws Exception {
    together(
            () -> CompletableFuture.allOf(go(a, () -> takeTurns("x")), go(b, () -> takeTurns("y"))))
        .join();
    assertThat(log).containsExactly("x in A", "y in B", "x in A", "y in B");
  }

  @Test
  void aRequestAndItsChildrenAnswerAsThemselvesAfterWaiting() {
    ScopeLocal<String> user = new ScopeLocal<>();
    CompletableFuture<String> greeting = new CompletableFuture<>();
    List<CompletableFuture<String>> answers = new ArrayList<>();
    for (String name : List.of("ann", "bob")) {
      answers.add(
          go(
              new Scope(),
              () -> {
                user.set(name);
                Loop.sleep(Duration.ofMillis(1));
                return Loop.await(loop.go(() -> Loop.await(greeting) + user.get()));
              }));
    }
    b.run(() -> greeting.complete("hello "));
    assertThat(answers).map(CompletableFuture::join).containsExactly("hello ann", "hello bob");
  }

  @Test
  void sleepLastsAtLeastItsTime() {
    long start = System.nanoTime();
    loop.go(() -> Loop.sleep(Duration.ofMillis(30))).join();
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(30_000_000);
  }

  @Test
  void coroutinesWokenFromManyThreadsNeverRunTogetherOrWithTheExecutorsTasks() throws Exception {
    List<CompletableFuture<?>> all = new ArrayList<>();
    for (int coroutine = 0; coroutine < 50; coroutine++) {
      all.add(
          loop.go(
              () -> {
                for (int turn = 0; turn < 20; turn++) {
                  int one = Loop.await(CompletableFuture.supplyAsync(() -> 1));
                  int before = unguarded;
                  executor.execute(() -> unguarded++);
                  LockSupport.parkNanos(50_000);
                  unguarded = before + one;
                }
              }));
    }
    all.forEach(CompletableFuture::join);
    assertThat(together(() -> unguarded)).isEqualTo(2_000);
  }

  @Test
  void aBusyCoroutineDoesNotStarveTheExecutor() {
    AtomicBoolean ran = new AtomicBoolean();
    loop.go(
            () -> {
              executor.execute(() -> ran.set(true));
              while (!ran.get()) {
                Fiber.suspend();
              }
            })
        .join();
    assertThat(ran).isTrue();
  }

  @Test
  void awaitThrowsTheStagesOwnFailureAndTheFutureHasTheBodys() {
    IOException failure = new IOException();
    CompletableFuture<Object> child =
        loop.go(
            () -> {
              throw failure;
            });
    assertThatThrownBy(child::get).cause().isSameAs(failure);
    assertThatThrownBy(loop.go(() -> Loop.await(child.thenApply(value -> value)))::get)
        .cause()
        .isInstanceOf(UncheckedIOException.class)
        .cause()
        .isSameAs(failure);
  }

  @Test
  void waitingOutsideACoroutineAndDrivingOneByHandAreErrors() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Loop.await(never))
        .withMessageContaining("Loop.go");
    assertThatThrownBy(loop.go(() -> new Fiber<>(() -> Loop.await(never)).start())::get)
        .hasMessageContaining("only in a coroutine");
    Fiber<?> fiber = loop.go(() -> Fiber.getCurrent()).join();
    assertThatIllegalStateException().isThrownBy(fiber::resume).withMessageContaining("Loop");
  }

  private CompletableFuture<Object> failing(String message) {
    return loop.go(
        () -> {
          throw new IllegalStateException(message);
        });
  }

  @Test
  void onlyFailuresThatNobodySeesAreReported() throws Exception {
    assertThatThrownBy(failing("read")::join).hasMessageContaining("read");
    assertThat(failing("recovered").thenRun(() -> {}).exceptionally(e -> null)).isNotNull();
    assertThat(together(() -> CompletableFuture.allOf(failing("combined")))).isNotNull();
    CompletableFuture<String> later = new CompletableFuture<>();
    CompletableFuture<Object> parent =
        loop.go(
            () -> {
              CompletableFuture<Object> child = failing("awaited late");
              Loop.await(later);
              return Loop.await(child);
            });
    settle();
    assertThat(failing("ignored")).isNotNull();
    assertThat(failing("passed on").thenRun(() -> {})).isNotNull();
    try (Operation job = Operation.start("job")) {
      job.holdUntil(failing("only held"));
    }
    assertThat(List.of(warnings.nextCause(), warnings.nextCause(), warnings.nextCause()))
        .containsExactlyInAnyOrder("ignored", "passed on", "only held");
    later.complete("");
    assertThatThrownBy(parent::join).hasMessageContaining("awaited late");
  }

  @Test
  void theListenerRunsBetweenScopesAndNeverWithinOne() throws Exception {
    Registration listening =
        loop.onScopeChange(
            (entered, left) ->
                note((left == null ? "none" : nameOf(left)) + ">" + nameOf(entered)));
    together(
            () ->
                CompletableFuture.allOf(
                    go(a, () -> takeTurns("x")),
                    go(a, () -> log.add("y")),
                    go(b, () -> log.add("z"))))
        .join();
    listening.close();
    settle();
    assertThat(log)
        .containsExactly(
            "none>A in root", "x in A", "y", "A>B in root", "z", "B>A in root", "x in A");
  }

  @Test
  void theListenerCanSwapProcessWideState() throws Exception {
    String[] zone = {"UTC"};
    Map<Scope, String> zones = new WeakHashMap<>();
    loop.onScopeChange(
        (entered, left) -> {
          if (left != null) {
            zones.put(left, zone[0]);
          }
          zone[0] = zones.getOrDefault(entered, "UTC");
        });
    List<CompletableFuture<String>> seen = new ArrayList<>();
    for (String own : List.of("Oslo", "Tokyo")) {
      seen.add(
          go(
              new Scope(),
              () -> {
                String first = zone[0];
                zone[0] = own;
                return first + " " + Loop.await(never) + " " + zone[0];
              }));
    }
    settle();
    never.complete("then");
    assertThat(seen)
        .map(CompletableFuture::join)
        .containsExactly("UTC then Oslo", "UTC then Tokyo");
  }

  @Test
  void waitingInTheListenerIsAnErrorThatStopsNothing() throws Exception {
    loop.onScopeChange((entered, left) -> Loop.sleep(Duration.ofMillis(1)));
    assertThat(go(a, this::where).join()).isEqualTo("A");
    assertThat(warnings.nextCause()).contains("not in a listener");
  }

  @Test
  void nothingKeepsTheScopeOfACoroutineThatHasEnded() {
    loop.onScopeChange((entered, left) -> {});
    Scope scope = new Scope();
    CompletableFuture<String> sleeper = go(scope, () -> waitAndCleanUp(Duration.ofDays(1)));
    CompletableFuture<String> waiter = go(scope, () -> Loop.await(never));
    go(scope, () -> null).join();
    WeakReference<Scope> reference = new WeakReference<>(scope);
    scope = null;
    assertThat(Gc.survivesCollection(reference)).isTrue();
    sleeper.cancel(false);
    waiter.cancel(false);
    Gc.awaitCollected(reference);
    assertThat(List.of(sleeper, waiter)).allMatch(CompletableFuture::isCancelled);
  }

  private String waitAndCleanUp(Duration time) {
    try {
      Loop.sleep(time);
      return "woke";
    } finally {
      log.add("cleaned up, interrupted: " + Thread.currentThread().isInterrupted());
    }
  }

  @Test
  void cancellingTheOperationFailsEveryWait() {
    try (Operation job = Operation.start("job")) {
      CompletableFuture<String> sleeper = go(job.scope(), () -> waitAndCleanUp(Duration.ofDays(1)));
      CompletableFuture<String> other = go(a, () -> Loop.await(never));
      settle();
      job.cancel();
      assertThatThrownBy(sleeper::join).isInstanceOf(CancellationException.class);
      assertThatThrownBy(go(job.scope(), () -> Loop.await(never))::join)
          .isInstanceOf(CancellationException.class);
      assertThat(log).containsExactly("cleaned up, interrupted: false");
      never.complete("untouched");
      assertThat(other.join()).isEqualTo("untouched");
    }
  }

  @Test
  void aReadyCoroutineHoldsItsOperation() throws Exception {
    ScopeLocal<AutoCloseable> service = ScopeLocal.closing(() -> () -> log.add("service"));
    Operation job = Operation.start("job");
    together(
        () -> {
          try (job) {
            return go(job.scope(), () -> takeTurns("x") != service.get());
          }
        });
    job.whenEnded().toCompletableFuture().join();
    assertThat(log).containsExactly("x in other", "x in other", "service");
  }

  private void assertClosedBeforeServices(Consumer<Operation> closing) {
    ScopeLocal<AutoCloseable> service = ScopeLocal.closing(() -> () -> log.add("service"));
    Operation job = Operation.start("job");
    job.scope().call(service::get);
    CompletableFuture<String> sleeper = go(job.scope(), () -> waitAndCleanUp(Duration.ofDays(1)));
    settle();
    closing.accept(job);
    job.whenEnded().toCompletableFuture().join();
    assertThat(log).containsExactly("cleaned up, interrupted: false", "service");
    assertThat(sleeper).isCancelled();
    log.clear();
  }

  @Test
  void theEndClosesAWaitingCoroutineBeforeTheServicesWhereverItHappens() {
    assertClosedBeforeServices(Operation::close);
    assertClosedBeforeServices(job -> executor.execute(job::close));
    assertClosedBeforeServices(job -> loop.go(job::close).join());
  }

  @Test
  void anEndOnAnotherThreadWaitsForItsTurnOnTheExecutor() throws Exception {
    Operation job = Operation.start("job");
    CompletableFuture<String> sleeper = go(job.scope(), () -> waitAndCleanUp(Duration.ofDays(1)));
    settle();
    CountDownLatch closing = new CountDownLatch(1);
    job.scope().run(() -> closeFirst(closing));
    CountDownLatch occupied = new CountDownLatch(1);
    var busy =
        executor.submit(
            () -> {
              occupied.countDown();
              closing.await();
              LockSupport.parkNanos(50_000);
              return log.add("task");
            });
    occupied.await();
    job.close();
    busy.get();
    assertThat(log).containsExactly("task", "cleaned up, interrupted: false");
    assertThat(sleeper).isCancelled();
  }

  /** Makes a fiber that the end closes before older ones, and that then opens a latch. */
  private static void closeFirst(CountDownLatch latch) {
    new Fiber<>(
            () -> {
              try (AutoCloseable signal = latch::countDown) {
                return Fiber.suspend();
              }
            })
        .start();
  }

  @Test
  void afterShutdownNothingStartsAndAWokenCoroutineIsClosed() throws Exception {
    CompletableFuture<String> waiter =
        loop.go(
            () -> {
              try (AutoCloseable resource = () -> log.add("closed")) {
                return Loop.await(never);
              }
            });
    settle();
    stop();
    assertThat(executor.awaitTermination(60, TimeUnit.SECONDS)).isTrue();
    assertThatThrownBy(this::settle).isInstanceOf(RejectedExecutionException.class);
    CompletableFuture<Throwable> failure = waiter.handle((value, thrown) -> thrown);
    never.complete("late");
    assertThat(failure.join()).isInstanceOf(RejectedExecutionException.class);
    assertThat(log).containsExactly("closed");
  }
}
