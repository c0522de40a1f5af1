package dev.ambit.conformance.agent;

import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.CoreFixture;
import dev.ambit.Operation;
import dev.ambit.Scope;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What holds an operation under the agent, and what its cancellation reaches. */
class HoldCases extends CoreFixture {
  private final Operation operation = Operation.start("request");
  private final Scope scope = operation.scope();

  @Test
  void aStartedThreadHoldsItAndJoiningSeesTheEnd() throws InterruptedException {
    CountDownLatch closed = new CountDownLatch(1);
    Thread thread = scope.call(() -> new Thread(() -> await(closed)));
    thread.start();

    operation.close();
    assertThat(hasEnded(operation)).isFalse();
    closed.countDown();
    thread.join();

    assertThat(hasEnded(operation)).isTrue();
  }

  @Test
  void aFirstStageThatIsCancelledInTheQueueLetsGoAtOnce() {
    Semaphore finish = new Semaphore(0);
    for (ExecutorService pool : List.of(Executors.newFixedThreadPool(1), new ForkJoinPool(1))) {
      Operation queued = Operation.start("queued");
      owned(pool).execute(finish::acquireUninterruptibly);
      CompletableFuture<Void> stage =
          queued.scope().call(() -> CompletableFuture.runAsync(this::noteScope, pool));
      queued.close();
      assertThat(hasEnded(queued)).isFalse();

      stage.cancel(false);

      assertThat(hasEnded(queued)).isTrue();
    }
    finish.release(2);
  }

  @Test
  void workThatMayNeverRunDoesNotHoldItButStillRunsInItsScope() throws InterruptedException {
    ScheduledExecutorService pool = owned(Executors.newScheduledThreadPool(1));
    CompletableFuture<String> pending = new CompletableFuture<>();
    Timer timer = new Timer();
    Thread unstarted =
        scope.call(
            () -> {
              pending.thenRun(this::noteScope).exceptionally(failure -> null);
              assertThat(pool.schedule(() -> {}, 1, DAYS).isDone()).isFalse();
              assertThat(pool.scheduleAtFixedRate(() -> {}, 0, 1, DAYS).isDone()).isFalse();
              CompletableFuture.delayedExecutor(1, DAYS).execute(() -> {});
              timer.schedule(
                  new TimerTask() {
                    @Override
                    public void run() {}
                  },
                  DAYS.toMillis(1));
              return new Thread(this::noteScope);
            });

    operation.close();
    assertThat(hasEnded(operation)).isTrue();
    pending.complete("late");
    unstarted.start();
    unstarted.join();
    timer.cancel();

    assertThat(events).containsExactly(scope, scope);
  }

  @Test
  void aTaskThatIsCancelledWhileItRunsHoldsItUntilItReturns() throws Exception {
    List<ExecutorService> pools =
        List.of(
            Executors.newFixedThreadPool(1),
            Executors.newCachedThreadPool(),
            Executors.newScheduledThreadPool(1),
            new ForkJoinPool(1));
    for (ExecutorService pool : pools) {
      CountDownLatch running = new CountDownLatch(1);
      Semaphore finish = new Semaphore(0);
      Runnable stubborn =
          () -> {
            running.countDown();
            finish.acquireUninterruptibly();
          };
      Operation job = Operation.start("job");
      Future<?> task = job.scope().call(() -> owned(pool).submit(stubborn));
      await(running);

      job.close();
      task.cancel(true);
      assertThat(hasEnded(job)).as("%s", pool).isFalse();
      finish.release();
      awaitEnd(job);
    }
  }

  @Test
  void cancelInterruptsOnlyTheThreadsThatTheOperationStarted() throws Exception {
    Map<String, Boolean> interrupted = new ConcurrentHashMap<>();
    CountDownLatch running = new CountDownLatch(7);
    CountDownLatch reported = new CountDownLatch(7);
    Semaphore cancelled = new Semaphore(0);
    Function<String, Runnable> work =
        name ->
            () -> {
              running.countDown();
              cancelled.acquireUninterruptibly();
              interrupted.put(name, Thread.interrupted());
              reported.countDown();
            };
    scope.run(
        () -> {
          new Thread(work.apply("own")).start();
          new Scope().run(() -> new Thread(work.apply("of an inner scope")).start());
          owned(Executors.newFixedThreadPool(1)).execute(work.apply("pooled"));
          owned(new ForkJoinPool(1)).execute(work.apply("fork-join"));
          Thread daemon = new Thread(work.apply("daemon"));
          daemon.setDaemon(true);
          daemon.start();
        });
    new Thread(scope.bind(work.apply("visiting"))).start();
    try (Operation other = Operation.start("other")) {
      other.scope().run(() -> new Thread(work.apply("another operation's")).start());
    }
    await(running);

    scope.run(operation::cancel);
    cancelled.release(7);
    await(reported);

    interrupted.values().removeIf(was -> !was);
    assertThat(interrupted).containsOnlyKeys("own", "of an inner scope");
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void aThreadStartedAfterCancellationBeginsInterrupted() throws InterruptedException {
    operation.cancel();
    Thread thread = scope.call(() -> new Thread(() -> events.add(Thread.interrupted())));

    thread.start();
    thread.join();

    assertThat(events).containsExactly(true);
  }

  @Test
  void aServiceMayUseThePoolThatWithdrewTheLastTask() throws Exception {
    ThreadPoolExecutor pool =
        owned(new ThreadPoolExecutor(1, 1, 1, DAYS, new LinkedBlockingQueue<>(), worker -> null));
    scope.run(() -> pool.execute(() -> {}));
    operation.closeAtEnd(() -> events.add(inThread(() -> pool.getQueue().toArray().length).get()));
    operation.close();

    pool.getQueue().clear();
    awaitEnd(operation);

    assertThat(events).containsExactly(0);
  }
}
