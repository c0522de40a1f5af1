package dev.ambit.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.testing.OverridingQueue;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs under the agent, with a small stack and a small heap. */
@Timeout(120)
@SuppressWarnings("FutureReturnValueIgnored")
class Exhaustion {
  private static final Scope ROOT = Scope.getRootScope();

  static Stream<ExecutorService> pools() {
    return Stream.of(
        Executors.newFixedThreadPool(1),
        new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(9)),
        new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingDeque<>(9)),
        new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedTransferQueue<>()),
        new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new OverridingQueue(9)),
        Executors.newScheduledThreadPool(1),
        new ForkJoinPool(1));
  }

  /** Waits without helping, so that the pool's own thread runs the task. */
  private static <T> T on(ExecutorService pool, Scope scope, Supplier<T> task) {
    CompletableFuture<T> result = new CompletableFuture<>();
    CountDownLatch done = new CountDownLatch(1);
    scope.run(
        () -> result.completeAsync(task, pool).whenComplete((value, failure) -> done.countDown()));
    try {
      done.await();
    } catch (InterruptedException e) {
      throw new AssertionError("A future was stranded", e);
    }
    return result.join();
  }

  @ParameterizedTest
  @MethodSource("pools")
  void anOverflowAtAnyDepthLeavesTheCallerInItsScope(ExecutorService pool) throws Exception {
    Operation own = Operation.start("own");
    Operation other = Operation.start("other");
    Runnable nothing = () -> {};
    List<Runnable> actions =
        List.of(
            () -> other.scope().run(nothing),
            () -> other.scope().bind(nothing).run(),
            () -> ForkJoinTask.adapt(nothing).quietlyInvoke(),
            () -> {
              CompletableFuture<String> source = new CompletableFuture<>();
              other.scope().run(() -> source.thenRun(nothing));
              source.complete("");
            });
    for (Runnable action : actions) {
      action.run();
      Supplier<Scope> overflowing =
          () -> {
            Faults.atEveryStackDepth(action);
            return Scope.getCurrent();
          };
      assertThat(on(pool, own.scope(), overflowing)).isSameAs(own.scope());
    }
    assertThat(on(pool, ROOT, Scope::getCurrent)).isSameAs(ROOT);
    assertEnds(own);
    assertEnds(other);
    pool.shutdown();
  }

  @ParameterizedTest
  @MethodSource("pools")
  void aTaskThatOverflowsFailsItsFutureAndFreesItsThread(ExecutorService pool) throws Exception {
    Operation operation = Operation.start("overflowing");
    CompletableFuture<Void> task =
        operation
            .scope()
            .call(
                () ->
                    CompletableFuture.runAsync(
                        () -> Faults.overflowThrough(operation.scope()), pool));
    assertThat(task.handle((value, failure) -> failure.getCause()).get())
        .isInstanceOf(StackOverflowError.class);
    assertThat(on(pool, ROOT, Scope::getCurrent)).isSameAs(ROOT);
    assertEnds(operation);
    pool.shutdown();
  }

  @ParameterizedTest
  @MethodSource("pools")
  void aQueuedTaskStartsInItsScopeWithNoHeapLeft(ExecutorService pool) throws Exception {
    // The JDK links its own code on first use, which needs heap. So that comes first, with room.
    queueBehind(pool, () -> "room");
    queueBehind(pool, Faults::fillHeap);
    pool.shutdown();
  }

  private static void queueBehind(ExecutorService pool, Supplier<Object> filler) throws Exception {
    Operation first = Operation.start("first");
    Operation second = Operation.start("second");
    Object[] ballast = new Object[1];
    Scope[] seen = new Scope[1];
    Runnable relieve =
        () -> {
          ballast[0] = null;
          seen[0] = Scope.getCurrent();
        };
    on(pool, first.scope(), Scope::getCurrent);
    CountDownLatch queued = new CountDownLatch(1);
    CountDownLatch filling = new CountDownLatch(1);
    first
        .scope()
        .run(
            () ->
                pool.submit(
                    () -> {
                      filling.countDown();
                      queued.await();
                      ballast[0] = filler.get();
                      return null;
                    }));
    filling.await();
    Future<?> relief = second.scope().call(() -> pool.submit(relieve));
    queued.countDown();
    // Waiting in any other way would allocate.
    for (int millis = 0; millis < 30_000 && !relief.isDone(); millis++) {
      LockSupport.parkNanos(1_000_000);
    }
    ballast[0] = null;
    assertThat(seen[0]).isSameAs(second.scope());
    assertThat(on(pool, ROOT, Scope::getCurrent)).isSameAs(ROOT);
    assertEnds(first);
    assertEnds(second);
  }

  private static void assertEnds(Operation operation) throws Exception {
    operation.close();
    operation.whenEnded().toCompletableFuture().get(10, TimeUnit.SECONDS);
  }
}
