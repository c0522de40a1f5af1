package dev.ambit.conformance.agent;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.CoreFixture;
import dev.ambit.Operation;
import dev.ambit.Scope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TransferQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every way out of a pool's queue, beside a list of who queued what. */
class QueueCases extends CoreFixture {
  private final BlockingQueue<Scope> ranIn = new LinkedBlockingQueue<>();
  private final Semaphore proceed = new Semaphore(0);

  /** The same object each time, so that only its place in the queue tells whose it is. */
  private final Runnable task = this::reportAndWait;

  private final List<Scope> queued = new ArrayList<>();
  private final List<Operation> removed = new ArrayList<>();

  private void reportAndWait() {
    ranIn.add(Scope.getCurrent());
    proceed.acquireUninterruptibly();
  }

  /** Returns a pool whose worker is inside a task of the root's. */
  private ThreadPoolExecutor occupied(BlockingQueue<Runnable> queue) throws InterruptedException {
    ThreadPoolExecutor pool = owned(new ThreadPoolExecutor(1, 1, 0, SECONDS, queue));
    pool.execute(task);
    assertThat(ranIn.take()).isSameAs(Scope.getRootScope());
    return pool;
  }

  static Stream<BlockingQueue<Runnable>> queuesThatCarryTokens() {
    return Stream.of(1, 5, 70)
        .flatMap(
            capacity ->
                Stream.of(
                    new ArrayBlockingQueue<>(capacity),
                    new LinkedBlockingQueue<>(capacity),
                    new LinkedBlockingDeque<>(capacity),
                    new ArrayBlockingQueue<>(capacity) {},
                    new LinkedBlockingDeque<>(capacity) {},
                    new LinkedTransferQueue<Runnable>() {
                      @Override
                      public int remainingCapacity() {
                        return capacity - size();
                      }
                    }));
  }

  @ParameterizedTest(name = "queue {index}")
  @MethodSource("queuesThatCarryTokens")
  void eachTaskKeepsItsScopeAndOneThatIsRemovedLetsGoAtOnce(BlockingQueue<Runnable> queue)
      throws Exception {
    int capacity = queue.remainingCapacity();
    Random random = new Random(capacity);
    ThreadPoolExecutor pool = occupied(queue);
    try {
      for (int round = 0; round < 300; round++) {
        for (int more = random.nextInt(queue.remainingCapacity() + 1); more > 0; more--) {
          submit(pool, random.nextInt(4) == 0);
        }
        if (!queued.isEmpty()) {
          remove(queue, random);
        }
        assertThat(removed).noneMatch(Operation::isHeld);
        removed.clear();
        for (int runs = random.nextInt(Math.min(queued.size(), 9) + 1); runs > 0; runs--) {
          proceed.release();
          assertThat(ranIn.take()).isSameAs(queued.remove(0));
        }
        assertThat(queue).hasSameSizeAs(queued);
      }
    } finally {
      proceed.release(capacity + 1);
    }
  }

  @Test
  void aDequeCarriesScopesAtBothEndsAndHoldsNothingThatItRefuses() throws Exception {
    BlockingDeque<Runnable> deque = new LinkedBlockingDeque<>(3);
    ThreadPoolExecutor pool = occupied(deque);
    try (Operation urgent = Operation.start("urgent");
        Operation withdrawn = Operation.start("withdrawn");
        Operation refused = Operation.start("refused")) {
      submit(pool, false);
      urgent.scope().run(() -> deque.addFirst(task));
      withdrawn.scope().run(() -> deque.addLast(task));
      assertThat(refused.scope().call(() -> deque.offerFirst(task) || deque.offer(task))).isFalse();
      assertThat(List.of(urgent, withdrawn)).allMatch(Operation::isHeld);
      assertThat(deque.pollLast()).isSameAs(task);
      assertThat(List.of(withdrawn, refused)).noneMatch(Operation::isHeld);

      proceed.release(2);
      assertThat(List.of(ranIn.take(), ranIn.take()))
          .containsExactly(urgent.scope(), queued.get(0));
    } finally {
      proceed.release(4);
    }
  }

  static Stream<BlockingQueue<Runnable>> queuesThatHandOver() {
    return Stream.of(
        new SynchronousQueue<>(), new SynchronousQueue<>(true), new LinkedTransferQueue<>());
  }

  private boolean handOver(BlockingQueue<Runnable> queue, long nanos) throws InterruptedException {
    return queue instanceof TransferQueue<Runnable> transfers
        ? transfers.tryTransfer(task, nanos, NANOSECONDS)
        : queue.offer(task, nanos, NANOSECONDS);
  }

  @ParameterizedTest(name = "queue {index}")
  @MethodSource("queuesThatHandOver")
  void aHandOverThatFailsOrGoesToAnOutsiderHoldsNothing(BlockingQueue<Runnable> queue)
      throws Exception {
    ThreadPoolExecutor pool = occupied(queue);
    ExecutorService outsider = owned(Executors.newSingleThreadExecutor());
    try (Operation giver = Operation.start("giver");
        Scope.Entry inside = giver.scope().enter()) {
      assertThat(List.of(handOver(queue, 0), handOver(queue, 1_000))).containsOnly(false);
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> handOver(queue, Long.MAX_VALUE))
          .isInstanceOf(InterruptedException.class);
      assertThat(giver.isHeld()).isFalse();

      // Either side may be the one that waits.
      for (int round = 0; round < 200; round++) {
        Future<Runnable> taken = Scope.getRootScope().call(() -> outsider.submit(queue::take));
        while (!handOver(queue, round % 2 == 0 ? 0 : Long.MAX_VALUE)) {
          Thread.onSpinWait();
        }
        assertThat(taken.get()).isSameAs(task);
        assertThat(giver.isHeld()).isFalse();
      }

      for (int round = 0; round < 200; round++) {
        proceed.release();
        while (!handOver(pool.getQueue(), round % 2 == 0 ? 0 : Long.MAX_VALUE)) {
          Thread.onSpinWait();
        }
        assertThat(ranIn.take()).isSameAs(giver.scope());
        assertThat(giver.isHeld()).isTrue();
      }
    } finally {
      proceed.release();
    }
  }

  @Test
  void aFinishedTaskInACompletionQueueHoldsNothing() {
    ForkJoinTask<?> finished = ForkJoinTask.adapt(() -> {});
    finished.quietlyInvoke();
    BlockingQueue<Future<?>> completions = new LinkedBlockingQueue<>();
    try (Operation request = Operation.start("request")) {
      request.run(() -> completions.add(finished));
      assertThat(request.isHeld()).isFalse();
    }
  }

  @Test
  void aQueueThatCountsSlowlyIsNotCountedEachTimeOneScopeRepeatsATask() throws Exception {
    int tasks = 2_000;
    AtomicInteger counts = new AtomicInteger();
    ThreadPoolExecutor pool =
        occupied(
            new LinkedTransferQueue<>() {
              @Override
              public int size() {
                counts.incrementAndGet();
                return super.size();
              }

              @Override
              public boolean offer(Runnable offered) {
                return super.offer(offered); // An override gives the queue a ledger.
              }
            });
    Scope scope = new Scope();
    scope.run(() -> Collections.nCopies(tasks, task).forEach(pool::execute));
    proceed.release(tasks + 1);

    for (int run = 0; run < tasks; run++) {
      assertThat(ranIn.take()).isSameAs(scope);
    }
    // The ledger's timer counts ten times a second.
    assertThat(counts).hasValueLessThan(tasks / 2);
  }

  private void submit(ThreadPoolExecutor pool, boolean fromRoot) {
    try (Operation operation = Operation.start("request")) {
      Scope scope = fromRoot ? Scope.getRootScope() : operation.scope();
      scope.run(() -> pool.execute(task));
      queued.add(scope);
      assertThat(operation.isHeld()).isEqualTo(!fromRoot);
    }
  }

  private void remove(BlockingQueue<Runnable> queue, Random random) {
    int some = 1 + random.nextInt(queued.size());
    switch (random.nextInt(6)) {
      case 0 -> {
        forget(0, queued.size());
        queue.clear();
      }
      case 1 -> forget(0, queue.drainTo(new ArrayList<>(), some));
      case 2 -> forget(0, queue.remove(task) ? 1 : 0);
      case 3 -> {
        Iterator<Runnable> tasks = queue.iterator();
        for (int step = 0; step < some; step++) {
          assertThat(tasks.next()).isSameAs(task);
        }
        tasks.remove();
        forget(some - 1, 1);
        // While an iterator is live, removeIf goes through another instead of its own bulk code.
        tasks.forEachRemaining(unused -> {});
      }
      default -> {
        int[] kept = {0};
        queue.removeIf(
            unused -> {
              boolean doomed = random.nextInt(3) == 0;
              forget(kept[0], doomed ? 1 : 0);
              kept[0] += doomed ? 0 : 1;
              return doomed;
            });
      }
    }
  }

  private void forget(int index, int count) {
    for (int step = 0; step < count; step++) {
      queued.remove(index).call(Operation::getCurrent).ifPresent(removed::add);
    }
  }
}
