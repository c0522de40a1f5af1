package dev.ambit.conformance.agent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.CoreFixture;
import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.testing.OverridingQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Races between submitters, workers and whoever withdraws tasks. */
class LoadCases extends CoreFixture {
  private static final int SUBMITTERS = 4;
  private static final int SUBMISSIONS = 2000;

  static Stream<BlockingQueue<Runnable>> queues() {
    return Stream.of(
        new LinkedBlockingQueue<>(8),
        new ArrayBlockingQueue<>(8),
        new LinkedBlockingDeque<>(8),
        new LinkedTransferQueue<>(),
        new SynchronousQueue<>(),
        new SynchronousQueue<>(true),
        new OverridingQueue(8));
  }

  @ParameterizedTest(name = "queue {index}")
  @MethodSource("queues")
  void oneTaskObjectSeesEachScopeAsOftenAsThatSubmittedIt(BlockingQueue<Runnable> queue)
      throws Exception {
    ThreadPoolExecutor pool = owned(new ThreadPoolExecutor(2, 4, 1, MILLISECONDS, queue));
    Map<Scope, Integer> accepted = new ConcurrentHashMap<>();
    Map<Scope, Integer> seen = new ConcurrentHashMap<>();
    Runnable task = () -> seen.merge(Scope.getCurrent(), 1, Integer::sum);
    List<Operation> operations = Stream.generate(() -> Operation.start("load")).limit(3).toList();

    together(
        submitter -> {
          Scope scope = submitter < operations.size() ? operations.get(submitter).scope() : ROOT;
          for (int i = 0; i < SUBMISSIONS; i++) {
            try {
              scope.run(() -> pool.execute(task));
              accepted.merge(scope, 1, Integer::sum);
            } catch (RejectedExecutionException full) {
              LockSupport.parkNanos(1000);
            }
          }
        });
    pool.shutdown();

    assertThat(pool.awaitTermination(60, SECONDS)).isTrue();
    assertThat(seen).isEqualTo(accepted).isNotEmpty();
    for (Operation operation : operations) {
      operation.close();
      awaitEnd(operation);
    }
  }

  /** All queues share one wait: a task that left a busy pool unseen is given up after a pause. */
  @Test
  void withdrawnTasksLetGoAndTheOthersRunInTheirOpenOperation() throws Exception {
    Queue<Operation> operations = new ConcurrentLinkedQueue<>();
    AtomicInteger right = new AtomicInteger();

    for (BlockingQueue<Runnable> queue : queues().toList()) {
      submitAndWithdraw(queue, operations, right);
    }

    for (Operation operation : operations) {
      awaitEnd(operation);
    }
    assertThat(events).isEmpty();
    assertThat(right).hasPositiveValue();
  }

  private void submitAndWithdraw(
      BlockingQueue<Runnable> queue, Queue<Operation> operations, AtomicInteger right)
      throws Exception {
    ThreadPoolExecutor pool =
        owned(
            new ThreadPoolExecutor(
                2, 4, 1, MILLISECONDS, queue, new ThreadPoolExecutor.DiscardPolicy()));

    together(
        submitter -> {
          Random random = new Random(submitter);
          for (int i = 0; i < SUBMISSIONS; i++) {
            try (Operation operation = Operation.start("load")) {
              operations.add(operation);
              Runnable task =
                  () -> {
                    if (Scope.getCurrent() == operation.scope() && !hasEnded(operation)) {
                      right.incrementAndGet();
                    } else {
                      events.add(Scope.getCurrent() + " for " + operation.scope());
                    }
                  };
              operation.scope().run(() -> pool.execute(task));
              switch (random.nextInt(12)) {
                case 0 -> pool.remove(task);
                case 1 -> queue.remove(task);
                case 2 -> queue.poll();
                case 3 -> operation.scope().call(() -> pool.submit(() -> {})).cancel(false);
                default -> {}
              }
            }
          }
        });
  }

  @Test
  void aStageRunsInItsScopeWhoeverWinsTheRaceToFireIt() throws Exception {
    List<CompletableFuture<Integer>> sources =
        Stream.generate(CompletableFuture<Integer>::new).limit(SUBMISSIONS).toList();
    AtomicInteger right = new AtomicInteger();
    Phaser step = new Phaser(SUBMITTERS);

    together(
        submitter -> {
          Scope scope = submitter == 0 ? ROOT : new Scope();
          Runnable stage = () -> right.addAndGet(Scope.getCurrent() == scope ? 1 : 0);
          for (CompletableFuture<Integer> source : sources) {
            step.arriveAndAwaitAdvance();
            scope.run(
                () -> {
                  source.thenRun(stage).exceptionally(failure -> null);
                  if (submitter == 1) {
                    source.complete(1);
                  }
                  source.join();
                });
          }
        });

    assertThat(right).hasValue(SUBMITTERS * SUBMISSIONS);
  }

  private static void together(Consumer<Integer> submitter) throws Exception {
    CyclicBarrier start = new CyclicBarrier(SUBMITTERS);
    List<Future<?>> threads = new ArrayList<>();
    for (int number : IntStream.range(0, SUBMITTERS).toArray()) {
      threads.add(
          inThread(
              () -> {
                start.await();
                submitter.accept(number);
                return null;
              }));
    }
    for (Future<?> thread : threads) {
      thread.get();
    }
  }
}
