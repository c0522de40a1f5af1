package dev.ambit;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.testing.Gc;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;

class PropagatingTest extends CoreFixture {
  private final Operation operation = Operation.start("job");
  private final CountDownLatch gate = new CountDownLatch(1);

  private ThreadPoolExecutor singleThread(BlockingQueue<Runnable> queue) {
    return owned(new ThreadPoolExecutor(1, 1, 0, SECONDS, queue));
  }

  /** Returns a propagating executor whose only thread waits at the gate. */
  private ExecutorService blocked(ThreadPoolExecutor pool) {
    pool.execute(
        () -> {
          try {
            gate.await();
          } catch (InterruptedException shutDown) {
            Thread.currentThread().interrupt();
          }
        });
    // Hides the pool's type, so that the agent's runs test the wrapper too.
    return Scope.propagating(Executors.unconfigurableExecutorService(pool));
  }

  @Test
  void anAbortedOperationsTasksDoNotRun() throws Exception {
    ExecutorService stalled = owned(Scope.propagating(Executors.newSingleThreadExecutor()));
    CountDownLatch aborted = new CountDownLatch(1);
    stalled.execute(() -> await(aborted));
    Operation operation = Operation.start("aborted");
    Future<?> future = operation.call(() -> stalled.submit(this::noteScope));
    operation.run(() -> stalled.execute(this::noteScope));
    operation.run(() -> Operation.runShielded(() -> stalled.execute(() -> events.add("shielded"))));

    operation.abort();
    operation.close();
    aborted.countDown();

    awaitEnd(operation);
    assertThat(future).isCancelled();
    assertThat(events).containsExactly("shielded");
  }

  @Test
  void everyWayOfSubmittingRunsInTheSubmittersScope() throws Exception {
    ExecutorService pool = blocked(singleThread(new LinkedBlockingQueue<>()));
    gate.countDown();
    List<Callable<Boolean>> noting = List.of(() -> events.add(Scope.getCurrent()));

    for (Scope scope : List.of(a, b, ROOT)) {
      scope.call(
          () -> {
            pool.execute(this::noteScope);
            pool.submit(this::noteScope).get();
            pool.submit(noting.get(0)).get();
            pool.invokeAll(noting).get(0).get();
            return pool.invokeAny(noting);
          });
      assertThat(events).hasSize(5).containsOnly(scope);
      events.clear();
    }
  }

  @Test
  void neitherAnIdleWorkerNorAFinishedFutureKeepsAScope() {
    ExecutorService pool = Scope.propagating(singleThread(new LinkedBlockingQueue<>()));

    Gc.awaitCollected(inDroppedScope(() -> events.add(pool.submit(() -> {}))));
  }

  @Test
  void aQueuedTaskHoldsItsOperation() throws Exception {
    ExecutorService pool = blocked(singleThread(new LinkedBlockingQueue<>()));
    operation.closeAtEnd(() -> events.add("closed"));
    operation.scope().run(() -> pool.execute(() -> events.add("ran")));

    operation.close();
    gate.countDown();
    awaitEnd(operation);

    assertThat(events).containsExactly("ran", "closed");
  }

  @Test
  void aRejectedTaskLetsGo() {
    ExecutorService pool = blocked(singleThread(new SynchronousQueue<>()));

    assertThatThrownBy(() -> operation.scope().run(() -> pool.execute(() -> {})))
        .isInstanceOf(RejectedExecutionException.class);
    operation.close();

    assertThat(hasEnded(operation)).isTrue();
  }

  @Test
  void aCancelledTaskLetsGo() throws Exception {
    ExecutorService pool = blocked(singleThread(new LinkedBlockingQueue<>()));
    Future<?> task = operation.scope().call(() -> pool.submit(() -> {}));
    operation.close();
    assertThat(hasEnded(operation)).isFalse();

    task.cancel(false);

    awaitEnd(operation);
  }

  @Test
  void shutdownNowReturnsTheUsersTasksAndLetsGo() throws Exception {
    ExecutorService pool = blocked(singleThread(new LinkedBlockingQueue<>()));
    Runnable task = this::noteScope;
    operation.scope().run(() -> pool.execute(task));
    operation.close();

    assertThat(pool.shutdownNow()).containsExactly(task);
    awaitEnd(operation);
    assertThat(pool.awaitTermination(60, SECONDS)).isTrue();
  }

  @Test
  void aDiscardedTaskLetsGoWhenItIsCollected() {
    ThreadPoolExecutor discarding = singleThread(new SynchronousQueue<>());
    discarding.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    ExecutorService pool = blocked(discarding);

    events.add(operation.scope().call(() -> pool.submit(() -> {})));
    operation.close();

    assertThat(Gc.collectUntil(() -> hasEnded(operation), Duration.ofSeconds(30))).isTrue();
  }

  @Test
  void aContainerThatFindsCloseShutsThePoolDown() throws Exception {
    ThreadPoolExecutor pool = singleThread(new LinkedBlockingQueue<>());

    ((AutoCloseable) Scope.propagating(Executors.unconfigurableExecutorService(pool))).close();

    assertThat(pool.isShutdown()).isTrue();
  }

  @Test
  void aPriorityQueueKeepsItsOrder() {
    record Ranked(int rank, Runnable body) implements Runnable, Comparable<Ranked> {
      @Override
      public void run() {
        body.run();
      }

      @Override
      public int compareTo(Ranked other) {
        return Integer.compare(rank, other.rank);
      }
    }
    ExecutorService pool = blocked(singleThread(new PriorityBlockingQueue<>()));
    CountDownLatch done = new CountDownLatch(1);

    pool.execute(new Ranked(3, done::countDown));
    a.run(() -> pool.execute(new Ranked(2, this::noteScope)));
    b.run(() -> pool.execute(new Ranked(1, this::noteScope)));
    gate.countDown();
    await(done);

    assertThat(events).containsExactly(b, a);
  }
}
