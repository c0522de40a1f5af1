package dev.ambit.conformance.agent;

import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.CoreFixture;
import dev.ambit.Diagnostics;
import dev.ambit.Operation;
import dev.ambit.Registration;
import dev.ambit.testing.OverridingQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What an abort stops, and what it must leave alone. */
@SuppressWarnings("FutureReturnValueIgnored")
class AbortCases extends CoreFixture {
  private final Operation operation = Operation.start("request");
  private final CountDownLatch running = new CountDownLatch(1);
  private final Semaphore gate = new Semaphore(0);

  @AfterEach
  void everyOperationEnds() throws Exception {
    gate.release(100);
    operation.close();
    awaitEnd(operation);
  }

  /** Each has one thread. */
  static Stream<ExecutorService> pools() {
    return Stream.of(
        Executors.newFixedThreadPool(1),
        new ThreadPoolExecutor(1, 1, 1, DAYS, new ArrayBlockingQueue<>(20)),
        new ThreadPoolExecutor(1, 1, 1, DAYS, new LinkedTransferQueue<>()),
        new ThreadPoolExecutor(1, 1, 1, DAYS, new OverridingQueue(20)),
        Executors.newScheduledThreadPool(1),
        new ForkJoinPool(1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true));
  }

  private ExecutorService stalled(ExecutorService pool) {
    CountDownLatch busy = new CountDownLatch(1);
    owned(pool)
        .execute(
            () -> {
              busy.countDown();
              gate.acquireUninterruptibly();
            });
    await(busy);
    return pool;
  }

  private void finish() throws Exception {
    gate.release();
    operation.close();
    awaitEnd(operation);
  }

  private void ran() {
    events.add("ran");
  }

  private static boolean isInterrupted() {
    return Thread.currentThread().isInterrupted();
  }

  /** Returns once the test allows it, and leaves any interrupt as it finds it. */
  private void pause() {
    running.countDown();
    gate.acquireUninterruptibly();
  }

  @ParameterizedTest
  @MethodSource("pools")
  void queuedTasksDoNotRunAndTheirFuturesAreCancelledAtOnce(ExecutorService pool) throws Exception {
    stalled(pool);
    operation.closeAtEnd(() -> events.add("closed"));
    List<Future<?>> futures = new ArrayList<>();
    Future<String> others = a.call(() -> pool.submit(() -> "other"));
    try (Operation inner = operation.call(() -> Operation.start("inner"))) {
      futures.add(inner.call(() -> pool.submit(this::ran)));
      operation.run(
          () -> {
            pool.execute(this::ran);
            futures.add(pool.submit(this::ran));
            futures.add(pool.submit(() -> events.add("ran")));
            futures.add(runAsync(this::ran, pool));
            futures.add(supplyAsync(() -> events.add("ran"), pool));
            futures.add(CompletableFuture.completedFuture("ran").thenApplyAsync(events::add, pool));
          });

      operation.abort();

      assertThat(futures).allMatch(Future::isCancelled);
      assertThat(inner.isAborted()).isTrue();
    }
    futures.add(operation.call(() -> pool.submit(this::ran)));
    finish();
    assertThat(futures).allMatch(Future::isCancelled);
    assertThat(others.get()).isEqualTo("other");
    assertThat(events).containsExactly("closed");
  }

  @ParameterizedTest
  @MethodSource("pools")
  void cancellingLosesNoTask(ExecutorService pool) throws Exception {
    owned(pool);
    operation.run(
        () -> {
          pool.execute(
              () -> {
                pause();
                events.add(isInterrupted());
              });
          pool.execute(this::ran);
        });
    await(running);

    operation.cancel();

    finish();
    assertThat(events).containsExactlyInAnyOrder(false, "ran");
  }

  @ParameterizedTest
  @MethodSource("pools")
  void aRunningTaskIsInterruptedAndTheNextIsNot(ExecutorService pool) throws Exception {
    owned(pool);
    Future<?> future =
        operation.call(
            () ->
                pool.submit(
                    () -> {
                      pause();
                      events.add(isInterrupted());
                    }));
    await(running);
    CompletableFuture<Boolean> next = supplyAsync(AbortCases::isInterrupted, pool);
    operation.cancel();

    operation.abort();

    assertThat(future).isCancelled();
    finish();
    assertThat(events).containsExactly(true);
    assertThat(next.get()).isFalse();
  }

  @ParameterizedTest
  @MethodSource("pools")
  void theInterruptIsTakenBackWhileTheThreadDoesOtherWork(ExecutorService pool) throws Exception {
    CompletableFuture<String> shared = new CompletableFuture<>();
    b.run(() -> shared.thenRun(() -> events.add("stage " + isInterrupted())));
    Runnable task =
        () -> {
          pause();
          shared.complete("");
          Operation.runShielded(() -> events.add("shield " + isInterrupted()));
          events.add("own " + isInterrupted());
        };
    operation.run(() -> runAsync(task, owned(pool)));
    await(running);

    operation.abort();

    finish();
    assertThat(events).containsExactly("stage false", "shield false", "own true");
  }

  @Test
  void aTaskThatAForkJoinWorkerHelpsWithIsNotInterrupted() throws Exception {
    Runnable task =
        () -> {
          ForkJoinTask<?> others =
              b.call(
                  () ->
                      ForkJoinTask.adapt(
                              () -> {
                                pause();
                                events.add("other " + isInterrupted());
                              })
                          .fork());
          others.join();
          events.add("own " + isInterrupted());
        };
    operation.run(() -> owned(new ForkJoinPool(1)).execute(task));
    await(running);

    operation.abort();

    finish();
    assertThat(events).containsExactly("other false", "own true");
  }

  @Test
  void waitingTimersDoNotRun() throws Exception {
    ScheduledExecutorService pool = owned(Executors.newScheduledThreadPool(1));
    Timer timer = new Timer();
    timer.schedule(timerTask(this::pause), 0);
    await(running);
    Future<?> tomorrow = operation.call(() -> pool.schedule(this::ran, 1, DAYS));
    operation.run(() -> timer.schedule(new Noting(events), 0));

    operation.abort();

    assertThat(tomorrow).isCancelled();
    finish();
    timer.cancel();
    assertThat(events).isEmpty();
  }

  private static final class Noting extends TimerTask {
    private final List<Object> events;

    Noting(List<Object> events) {
      this.events = events;
    }

    @Override
    public void run() {
      events.add("ran");
    }
  }

  private static TimerTask timerTask(Runnable body) {
    return new TimerTask() {
      @Override
      public void run() {
        body.run();
      }
    };
  }

  @Test
  void aLongQueueIsSearchedInTheBackground() {
    ExecutorService pool = stalled(Executors.newFixedThreadPool(1));
    for (int i = 0; i < 2_000; i++) {
      pool.execute(() -> {});
    }
    Future<?> last = operation.call(() -> pool.submit(this::ran));

    operation.abort();

    assertThatThrownBy(() -> last.get(60, SECONDS)).isInstanceOf(CancellationException.class);
  }

  @Test
  void nobodyWaitsForEverOnAWrappedFuture() throws Exception {
    ExecutorService pool = stalled(Executors.newFixedThreadPool(1));
    CompletionService<Boolean> service = new ExecutorCompletionService<>(pool);
    FutureTask<Boolean> decorated = new FutureTask<>(() -> events.add("ran"));
    CompletableFuture<Boolean> promise = new CompletableFuture<>();
    operation.run(
        () -> {
          service.submit(() -> events.add("ran"));
          pool.execute(decorate(decorated));
          pool.execute(() -> promise.complete(isInterrupted()));
          runAsync(this::ran, pool).whenCompleteAsync((none, failure) -> events.add("told"), pool);
        });

    operation.abort();

    assertThat(service.take()).isCancelled();
    finish();
    assertThat(decorated).isCancelled();
    assertThat(promise).isCompletedWithValue(true);
    assertThat(events).containsExactly("tidied", "told");
  }

  private Runnable decorate(Runnable task) {
    return () -> {
      task.run();
      events.add("tidied");
    };
  }

  @Test
  void aParallelStreamThrows() {
    operation.abort();

    assertThatThrownBy(() -> operation.call(() -> IntStream.range(0, 1_000).parallel().sum()))
        .isInstanceOf(CancellationException.class);
  }

  @Test
  void shieldedWorkFinishes() throws Exception {
    ExecutorService pool = stalled(Executors.newFixedThreadPool(1));
    Runnable note = () -> events.add(isInterrupted());
    Runnable slow =
        () -> {
          pause();
          note.run();
        };
    Future<?> begun =
        operation.call(
            () ->
                Operation.callShielded(() -> owned(Executors.newFixedThreadPool(1)).submit(slow)));
    await(running);
    operation.run(
        () ->
            Operation.runShielded(
                () -> {
                  pool.execute(() -> pool.execute(note));
                  new Thread(slow).start();
                }));
    operation.run(() -> operation.onCancel(() -> pool.execute(note)));
    operation.closeAtEnd(() -> owned(Executors.newFixedThreadPool(1)).submit(note).get());

    operation.abort();

    gate.release(3);
    begun.get();
    finish();
    assertThat(events).containsExactly(false, false, false, false, false);
  }

  @Test
  void anOwnThreadIsInterruptedOnlyAfterItsShield() throws Exception {
    Runnable body =
        () -> {
          Operation.runShielded(
              () -> {
                pause();
                events.add(isInterrupted());
              });
          events.add(isInterrupted());
        };
    operation.run(() -> new Thread(body).start());
    await(running);

    operation.abort();

    finish();
    assertThat(events).containsExactly(false, true);
  }

  @Test
  void theCallerOfRunIsNotInterrupted() throws Exception {
    Runnable visit =
        () -> {
          pause();
          events.add(isInterrupted());
        };
    owned(Executors.newFixedThreadPool(1)).execute(() -> operation.run(visit));
    await(running);

    operation.abort();

    finish();
    assertThat(events).containsExactly(false);
  }

  /** Whoever finds it idle submits the task that serves everyone. */
  private static final class Mailbox {
    private final Queue<String> letters = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean busy = new AtomicBoolean();
    private final BlockingQueue<String> delivered = new LinkedBlockingQueue<>();

    void send(String letter, ExecutorService pool) {
      letters.add(letter);
      if (busy.compareAndSet(false, true)) {
        pool.submit(this::drain);
      }
    }

    private void drain() {
      for (String letter; (letter = letters.poll()) != null; ) {
        delivered.add(letter + " " + isInterrupted());
      }
      busy.set(false);
    }
  }

  @Test
  void aTaskThatDrainsEveryonesQueueStillRuns() throws Exception {
    ExecutorService pool = stalled(Executors.newFixedThreadPool(1));
    Mailbox mailbox = new Mailbox();
    operation.run(() -> mailbox.send("mine", pool));
    b.run(() -> mailbox.send("theirs", pool));

    operation.abort();

    finish();
    assertThat(mailbox.delivered.poll(60, SECONDS)).isEqualTo("mine false");
    assertThat(mailbox.delivered.poll(60, SECONDS)).isEqualTo("theirs false");
  }

  private static final class Worker implements Runnable {
    final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();

    @Override
    public void run() {
      try {
        while (true) {
          tasks.take().run();
        }
      } catch (InterruptedException shutDown) {
        // The test is over.
      }
    }
  }

  @Test
  void aWorkerLoopIsNeverInterruptedAndSkipsTheQueuedTasks() throws Exception {
    Worker worker = new Worker();
    operation.run(
        () -> {
          owned(Executors.newFixedThreadPool(1)).execute(worker);
          worker.tasks.add(
              () -> {
                pause();
                events.add(isInterrupted());
              });
          worker.tasks.add(this::ran);
        });
    FutureTask<Boolean> others = new FutureTask<>(AbortCases::isInterrupted);
    b.run(() -> worker.tasks.add(others));
    await(running);

    operation.abort();

    finish();
    assertThat(others.get(60, SECONDS)).isFalse();
    assertThat(events).containsExactly(false);
  }

  @Test
  void usageCountsTasksAndTheirWait() throws Exception {
    ExecutorService pool = stalled(Executors.newFixedThreadPool(1));
    try (Registration metering = Diagnostics.meterUsage()) {
      long first = System.nanoTime();
      operation.run(
          () -> {
            pool.submit(this::ran).cancel(false);
            pool.execute(this::ran);
            runAsync(this::ran, pool);
            new Thread(this::ran).start();
          });
      long queued = System.nanoTime();
      assertThat(gate.tryAcquire(20, MILLISECONDS)).isFalse();
      Duration least = Duration.ofNanos(2 * (System.nanoTime() - queued));
      finish();
      Duration most = Duration.ofNanos(3 * (System.nanoTime() - first));

      assertThat(operation.usage().tasks()).isEqualTo(3);
      assertThat(operation.usage().queuedTime()).isBetween(least, most);
    }
  }
}
