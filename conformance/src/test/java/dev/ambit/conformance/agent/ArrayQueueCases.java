package dev.ambit.conformance.agent;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.CoreFixture;
import dev.ambit.Operation;
import dev.ambit.Scope;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way out of an array queue, at random, beside a list of who queued what. */
class ArrayQueueCases extends CoreFixture {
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

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 70})
  void eachTaskKeepsItsScopeAndOneThatIsRemovedLetsGoAtOnce(int capacity) throws Exception {
    Random random = new Random(capacity);
    BlockingQueue<Runnable> queue = new ArrayBlockingQueue<>(capacity);
    ThreadPoolExecutor pool = owned(new ThreadPoolExecutor(1, 1, 0, SECONDS, queue));
    pool.execute(task);
    assertThat(ranIn.take()).isSameAs(Scope.getRootScope());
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
