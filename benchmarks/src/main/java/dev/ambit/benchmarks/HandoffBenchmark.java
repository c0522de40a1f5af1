package dev.ambit.benchmarks;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;

/**
 * Hand-offs by code that knows nothing of any context, under whichever agent the JVM has.
 *
 * <p>With one submitter the worker is held back while a batch is queued. The time is then the cost
 * of queueing plus that of running, and not that of waking a thread. The last task of each batch
 * checks that the context arrived; a subject that loses it fails, and is reported as such.
 */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
// Each batch is awaited through its last task, and lambdas are made once, outside the timing.
@SuppressWarnings({"FutureReturnValueIgnored", "UnnecessaryLambda"})
public class HandoffBenchmark {
  private static final int BATCH = 4_000;
  private static final int SUBMITTERS = 4;
  private static final boolean CARRIES = !System.getProperty("carrier", "None").equals("None");

  private final Runnable task = ContextBenchmark::opaque;
  private final Function<Object, Object> stage =
      value -> {
        ContextBenchmark.opaque();
        return value;
      };
  private final ThreadPoolExecutor pool =
      started((ThreadPoolExecutor) Executors.newFixedThreadPool(1));
  private final ThreadPoolExecutor sharedPool =
      started((ThreadPoolExecutor) Executors.newFixedThreadPool(2));
  private final ThreadPoolExecutor arrayPool =
      started(new ThreadPoolExecutor(1, 1, 1, TimeUnit.HOURS, new ArrayBlockingQueue<>(2 * BATCH)));
  private final ThreadPoolExecutor dequePool =
      started(new ThreadPoolExecutor(1, 1, 1, TimeUnit.HOURS, new LinkedBlockingDeque<>()));
  private final ThreadPoolExecutor otherPool =
      started(new ThreadPoolExecutor(1, 1, 1, TimeUnit.HOURS, new LinkedBlockingDeque<>() {}));
  private final ForkJoinPool forkJoin = startedForkJoin();

  /** The last task of a batch. */
  private static final class Check implements Runnable {
    private final CountDownLatch ran = new CountDownLatch(1);
    private @Nullable Object seen;

    @Override
    public void run() {
      seen = Carrier.CHOSEN.read();
      ran.countDown();
    }

    void await() throws InterruptedException {
      ran.await();
      if (CARRIES && seen != InContext.VALUE) {
        throw new IllegalStateException("The context did not arrive");
      }
    }
  }

  // Workers exist before any context does, so that none can inherit one.
  private static ThreadPoolExecutor started(ThreadPoolExecutor pool) {
    // Daemons, or JMH would wait half a minute for them after a subject has failed.
    pool.setThreadFactory(
        worker -> {
          Thread thread = new Thread(worker);
          thread.setDaemon(true);
          return thread;
        });
    pool.prestartAllCoreThreads();
    return pool;
  }

  private static ForkJoinPool startedForkJoin() {
    ForkJoinPool pool = new ForkJoinPool(1);
    CompletableFuture.runAsync(() -> {}, pool).join();
    return pool;
  }

  @TearDown
  public void stop() {
    pool.shutdown();
    sharedPool.shutdown();
    arrayPool.shutdown();
    dequePool.shutdown();
    otherPool.shutdown();
    forkJoin.shutdown();
  }

  private void batch(Consumer<Runnable> handOff) {
    for (int i = 1; i < BATCH; i++) {
      handOff.accept(task);
    }
  }

  private void heldBatch(ExecutorService executor, Consumer<Runnable> handOff)
      throws InterruptedException {
    CompletableFuture<@Nullable Void> gate = new CompletableFuture<>();
    executor.execute(gate::join);
    batch(handOff);
    Check check = new Check();
    handOff.accept(check);
    gate.complete(null);
    check.await();
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void execute(InContext context) throws InterruptedException {
    heldBatch(pool, pool::execute);
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void executeOnArrayQueue(InContext context) throws InterruptedException {
    heldBatch(arrayPool, arrayPool::execute);
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void executeOnDeque(InContext context) throws InterruptedException {
    heldBatch(dequePool, dequePool::execute);
  }

  /** A queue whose insides Ambit does not know. Each task is a new object, which costs it most. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  @SuppressWarnings("UnnecessaryMethodReference")
  public void executeOnOtherQueue(InContext context) throws InterruptedException {
    heldBatch(otherPool, next -> otherPool.execute(next::run));
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void submit(InContext context) throws InterruptedException {
    heldBatch(pool, pool::submit);
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void runAsync(InContext context) throws InterruptedException {
    heldBatch(pool, next -> CompletableFuture.runAsync(next, pool));
  }

  /** The workers run freely. The time is divided among the submitters, to give the pool's. */
  @Benchmark
  @Threads(SUBMITTERS)
  @OperationsPerInvocation(BATCH * SUBMITTERS)
  public void executeFromSeveral(InContext context) throws InterruptedException {
    batch(sharedPool::execute);
    Check check = new Check();
    sharedPool.execute(check);
    check.await();
  }

  /** Fails for a subject whose stages do not run in the context that registered them. */
  @State(org.openjdk.jmh.annotations.Scope.Thread)
  public static class StagesFollow {
    @Setup
    public void check() throws InterruptedException {
      CompletableFuture<Object> source = new CompletableFuture<>();
      Check check = new Check();
      Carrier.CHOSEN.runInNew(InContext.VALUE, () -> source.thenRun(check));
      source.complete("");
      check.await();
    }
  }

  @Benchmark
  public Object dependentStage(StagesFollow follows, InContext context) {
    CompletableFuture<Object> source = new CompletableFuture<>();
    CompletableFuture<Object> dependent = source.thenApply(stage);
    source.complete(InContext.VALUE);
    return dependent;
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void fork(InContext context) throws InterruptedException {
    Check check = new Check();
    forkJoin.execute(
        new Fork(
            () -> {
              for (int i = 1; i < BATCH; i++) {
                new Fork(task).fork().join();
              }
              new Fork(check).fork().join();
            }));
    check.await();
  }

  @SuppressWarnings("serial") // Never serialised.
  private static final class Fork extends RecursiveAction {
    private final Runnable body;

    Fork(Runnable body) {
      this.body = body;
    }

    @Override
    protected void compute() {
      body.run();
    }
  }

  /** Makes virtual threads, through reflection because this module compiles for Java 17. */
  @State(org.openjdk.jmh.annotations.Scope.Thread)
  public static class Virtual {
    final ThreadFactory factory;

    public Virtual() {
      try {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        factory =
            (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("Virtual threads need Java 21", e);
      }
    }
  }

  /**
   * The starter has the only carrier until the batch is queued, so that none is woken for a task.
   */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  @org.openjdk.jmh.annotations.Fork(jvmArgsAppend = "-Djdk.virtualThreadScheduler.parallelism=1")
  public void startVirtualThread(Virtual threads) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(BATCH - 1);
    Runnable countDown = done::countDown;
    Check check = new Check();
    Runnable startAll =
        () -> {
          batch(unused -> threads.factory.newThread(countDown).start());
          threads.factory.newThread(check).start();
        };
    threads.factory.newThread(() -> Carrier.CHOSEN.runInNew(InContext.VALUE, startAll)).start();
    check.await();
    done.await();
  }
}
