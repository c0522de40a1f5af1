package dev.ambit.stress.model;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.testing.OverridingQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Checks random trees of tasks against the rules of abort. The arguments are as for {@link
 * ModelRun}.
 *
 * <p>Two operations share the pools, and one is aborted while its tasks are submitted, start and
 * end. Which of those run is a race, so the model says what holds in every order: the other's tasks
 * and shielded ones run once and see no interrupt; a task that is submitted after the abort never
 * runs; one that blocks is interrupted; every future completes; and a service closes once, last.
 */
public final class AbortRun {
  private static final int DEPTH = 3;
  private static final int PATIENCE_SECONDS = 60;
  private static final List<ExecutorService> POOLS =
      List.of(
          Executors.newFixedThreadPool(2),
          new ThreadPoolExecutor(1, 1, 1, SECONDS, new ArrayBlockingQueue<>(1_000)),
          new ThreadPoolExecutor(1, 1, 1, SECONDS, new LinkedTransferQueue<>()),
          new ThreadPoolExecutor(1, 1, 1, SECONDS, new OverridingQueue(Integer.MAX_VALUE)),
          Executors.newCachedThreadPool(),
          Executors.newScheduledThreadPool(1),
          new ForkJoinPool(2));

  private enum Way {
    EXECUTE,
    SUBMIT,
    RUN_ASYNC,
    ASYNC_STAGE
  }

  /** A task, which submits its children and then, if it can be aborted, may block until it is. */
  private record Node(int pool, Way way, boolean shielded, boolean blocks, List<Node> children) {}

  private final Queue<String> faults = new ConcurrentLinkedQueue<>();
  private final Queue<Future<?>> futures = new ConcurrentLinkedQueue<>();

  /** One operation of the program. */
  private final class Owner {
    final Operation operation = Operation.start("model");
    final boolean doomed;
    final AtomicInteger closes = new AtomicInteger();

    /** The tasks that were submitted and must run, less those that have. */
    final AtomicInteger owed = new AtomicInteger();

    Owner(boolean doomed) {
      this.doomed = doomed;
      operation.closeAtEnd(closes::incrementAndGet);
    }

    void submit(Node node, boolean inShield) {
      boolean safe = !doomed || inShield || node.shielded;
      boolean tooLate = !safe && operation.isAborted();
      if (safe) {
        owed.incrementAndGet();
      }
      Runnable task = () -> run(node, safe, tooLate);
      if (node.shielded) {
        Operation.runShielded(() -> send(node, task));
      } else {
        send(node, task);
      }
    }

    private void run(Node node, boolean safe, boolean tooLate) {
      check(!tooLate, "A task ran that was submitted after the abort");
      check(!safe || !isInterrupted(), "A task that must finish began interrupted");
      node.children.forEach(child -> submit(child, safe));
      if (node.blocks && !safe) {
        block();
      }
      check(!safe || !isInterrupted(), "A task that must finish was interrupted");
      check(closes.get() == 0, "A service was closed under a task");
      if (safe) {
        owed.decrementAndGet();
      }
    }

    private void block() {
      try {
        check(new CountDownLatch(1).await(PATIENCE_SECONDS, SECONDS), "A task was not interrupted");
      } catch (InterruptedException aborted) {
        Thread.currentThread().interrupt();
        new Scope().run(() -> check(isInterrupted(), "The interrupt was lost"));
        Scope.getRootScope().run(() -> check(!isInterrupted(), "The interrupt reached the root"));
      }
    }

    void checkEnd() throws InterruptedException, ExecutionException {
      try {
        operation.whenEnded().toCompletableFuture().get(2 * PATIENCE_SECONDS, SECONDS);
        check(closes.get() == 1, "A service was not closed exactly once");
        check(owed.get() == 0, "A task that must finish did not run exactly once");
      } catch (TimeoutException stuck) {
        faults.add("An operation did not end");
      }
    }
  }

  private AbortRun() {}

  public static void main(String[] arguments) throws InterruptedException, ExecutionException {
    long programs = Long.parseLong(arguments[0]);
    long first = arguments.length > 1 ? Long.parseLong(arguments[1]) : 0;
    for (long seed = first; seed < first + programs; seed++) {
      Queue<String> faults = new AbortRun().play(new SplittableRandom(seed));
      if (!faults.isEmpty()) {
        System.out.printf("Seed %d differs from the model: %s%n", seed, faults);
        System.exit(1);
      }
    }
    System.out.printf("%d programs with an abort agree with the model.%n", programs);
    System.exit(0);
  }

  private Queue<String> play(SplittableRandom random)
      throws InterruptedException, ExecutionException {
    Owner doomed = new Owner(true);
    Owner other = new Owner(false);
    int abortAt = random.nextInt(5);
    for (int step = 0; step < 5; step++) {
      Owner owner = random.nextInt(3) == 0 ? other : doomed;
      Node tree = tree(random, DEPTH);
      owner.operation.run(() -> owner.submit(tree, false));
      if (step == abortAt) {
        for (int spins = random.nextInt(2_000); spins > 0; spins--) {
          Thread.onSpinWait();
        }
        doomed.operation.abort();
      }
    }
    for (Owner owner : List.of(doomed, other)) {
      owner.operation.close();
      owner.checkEnd();
    }
    check(futures.stream().allMatch(Future::isDone), "A future never completed");
    return faults;
  }

  private static Node tree(SplittableRandom random, int depth) {
    List<Node> children = new ArrayList<>();
    for (int i = depth == 0 ? 0 : random.nextInt(4); i > 0; i--) {
      children.add(tree(random, depth - 1));
    }
    Way way = Way.values()[random.nextInt(Way.values().length)];
    return new Node(
        random.nextInt(POOLS.size()),
        way,
        random.nextInt(8) == 0,
        random.nextInt(4) == 0,
        children);
  }

  private void send(Node node, Runnable task) {
    ExecutorService pool = POOLS.get(node.pool);
    switch (node.way) {
      case EXECUTE -> pool.execute(task);
      case SUBMIT -> futures.add(pool.submit(task));
      case RUN_ASYNC -> futures.add(CompletableFuture.runAsync(task, pool));
      case ASYNC_STAGE -> futures.add(completedFuture("").thenRunAsync(task, pool));
    }
  }

  private static boolean isInterrupted() {
    return Thread.currentThread().isInterrupted();
  }

  private void check(boolean holds, String otherwise) {
    if (!holds) {
      faults.add(otherwise);
    }
  }
}
