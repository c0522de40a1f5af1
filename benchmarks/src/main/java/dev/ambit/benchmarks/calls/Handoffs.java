package dev.ambit.benchmarks.calls;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.tomcat.util.threads.TaskQueue;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/**
 * Hand-offs by code that knows nothing of any context, under whichever agent the JVM has.
 *
 * <p>A pool's one worker is held back while a batch is queued. The time is then the cost of
 * queueing plus that of running, and not that of waking a thread. Each task is a new lambda, as in
 * real code, and the last of each batch checks that the context arrived.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each batch is awaited through its last task.
final class Handoffs {
  private static final int BATCH = 4_000;

  private Handoffs() {}

  static Workload execute() {
    return onQueue(new LinkedBlockingQueue<>());
  }

  /** The OpenTelemetry agent wraps a lambda, but keeps its context on any other task. */
  static Workload taskClass() {
    ExecutorService pool = poolOn(new LinkedBlockingQueue<>());
    return held(task -> pool.execute(new Job(task)));
  }

  private record Job(Runnable body) implements Runnable {
    @Override
    public void run() {
      body.run();
    }
  }

  static Workload submit() {
    ExecutorService pool = poolOn(new LinkedBlockingQueue<>());
    return held(pool::submit);
  }

  static Workload runAsync() {
    ExecutorService pool = poolOn(new LinkedBlockingQueue<>());
    return held(task -> CompletableFuture.runAsync(task, pool));
  }

  static Workload arrayQueue() {
    return onQueue(new ArrayBlockingQueue<>(2 * BATCH));
  }

  static Workload deque() {
    return onQueue(new LinkedBlockingDeque<>());
  }

  static Workload transferQueue() {
    return onQueue(new LinkedTransferQueue<>());
  }

  static Workload queueSubclass() {
    return onQueue(new LinkedBlockingDeque<>() {});
  }

  static Workload overridingQueue() {
    return onQueue(
        new LinkedBlockingDeque<>() {
          @Override
          public boolean offer(Runnable task) {
            return offerLast(task);
          }
        });
  }

  static Workload tomcat() {
    TaskQueue queue = new TaskQueue();
    var pool =
        new org.apache.tomcat.util.threads.ThreadPoolExecutor(1, 1, 1, TimeUnit.HOURS, queue);
    queue.setParent(pool);
    pool.prestartAllCoreThreads();
    return held(pool);
  }

  static Workload jetty() throws Exception {
    QueuedThreadPool pool = new QueuedThreadPool(1, 1);
    pool.setReservedThreads(0);
    pool.start();
    return held(pool);
  }

  /** This pool has no queue to fill. The submitter spins until each task has run. */
  static Workload cachedPool() {
    ExecutorService pool = Executors.newCachedThreadPool();
    AtomicBoolean ran = new AtomicBoolean();
    int tasks = 100;
    return new Workload(
        tasks,
        () -> {
          for (int i = 1; i < tasks; i++) {
            ran.set(false);
            pool.execute(() -> ran.set(true));
            while (!ran.get()) {
              Thread.onSpinWait();
            }
          }
          Check check = new Check();
          pool.execute(check);
          return check.await();
        });
  }

  static Workload stage() throws InterruptedException {
    CompletableFuture<Object> first = new CompletableFuture<>();
    Check check = new Check();
    Carrier.CHOSEN.runInNew(Carrier.VALUE, () -> first.thenRun(check));
    first.complete("");
    check.await();
    return Workload.of(
        () -> {
          CompletableFuture<Object> source = new CompletableFuture<>();
          CompletableFuture<?> dependent = source.thenRun(Sink::opaque);
          source.complete("");
          return dependent;
        });
  }

  static Workload fork() {
    ForkJoinPool pool = new ForkJoinPool(1);
    CompletableFuture.runAsync(() -> {}, pool).join();
    return new Workload(
        BATCH,
        () -> {
          Executor forkAndJoin = task -> new Fork(task).fork().join();
          Check check = new Check();
          pool.execute(new Fork(() -> batch(forkAndJoin, check)));
          return check.await();
        });
  }

  /** The starter has the only carrier until the batch is queued, so none is woken for a task. */
  static Workload virtualThread() {
    System.setProperty("jdk.virtualThreadScheduler.parallelism", "1");
    ThreadFactory threads = Thread.ofVirtual().factory();
    return new Workload(
        BATCH,
        () -> {
          CountDownLatch done = new CountDownLatch(BATCH - 1);
          Check check = new Check();
          Runnable startAll =
              () -> {
                for (int i = 1; i < BATCH; i++) {
                  threads.newThread(done::countDown).start();
                }
                threads.newThread(check).start();
              };
          threads.newThread(() -> Carrier.CHOSEN.runInNew(Carrier.VALUE, startAll)).start();
          done.await();
          return check.await();
        });
  }

  private static ExecutorService poolOn(BlockingQueue<Runnable> queue) {
    ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 1, TimeUnit.HOURS, queue);
    pool.prestartAllCoreThreads();
    return pool;
  }

  private static Workload onQueue(BlockingQueue<Runnable> queue) {
    return held(poolOn(queue));
  }

  private static Workload held(Executor handOff) {
    return new Workload(
        BATCH,
        () -> {
          CompletableFuture<@Nullable Void> gate = new CompletableFuture<>();
          handOff.execute(gate::join);
          Check check = new Check();
          batch(handOff, check);
          gate.complete(null);
          return check.await();
        });
  }

  private static void batch(Executor handOff, Check last) {
    for (int i = 1; i < BATCH; i++) {
      handOff.execute(
          () -> {
            Sink.consume(last);
            Sink.opaque();
          });
    }
    handOff.execute(last);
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
}
