package dev.ambit.stress.model;

import dev.ambit.Scope;
import dev.ambit.stress.SharedWorkers;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The pools that all programs share, so that each meets what the earlier ones left behind. */
@SuppressWarnings({"FutureReturnValueIgnored", "ThreadPriorityCheck"})
final class Routes {
  private final ExecutorService linked = Executors.newFixedThreadPool(2);
  private final ExecutorService array =
      new ThreadPoolExecutor(
          1,
          2,
          1,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(3),
          new ThreadPoolExecutor.AbortPolicy());
  private final ExecutorService cached = Executors.newCachedThreadPool();
  private final ScheduledExecutorService scheduled = Executors.newScheduledThreadPool(1);
  private final ForkJoinPool forkJoin = new ForkJoinPool(2);
  private final Timer timer = new Timer();
  private final Executor virtual = virtualThreads();

  /** Replaced after each program, so that each starts its own in whatever scope comes first. */
  private volatile SharedWorkers workers = new SharedWorkers(linked);

  /** Its only worker never returns, so whatever is submitted stays queued. */
  private final ThreadPoolExecutor stalled = (ThreadPoolExecutor) Executors.newFixedThreadPool(1);

  Routes() {
    stalled.execute(new CompletableFuture<>()::join);
  }

  private Executor virtualThreads() {
    try {
      return Runtime.version().feature() < 21
          ? cached
          : (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Virtual threads", e);
    }
  }

  void send(Step.Route route, Runnable task, Scope completer) {
    switch (route) {
      case THREAD -> new Thread(task).start();
      case VIRTUAL_THREAD -> virtual.execute(task);
      case DAEMON_THREAD -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
      }
      case LINKED_POOL -> linked.execute(task);
      case ARRAY_POOL -> {
        try {
          array.execute(task);
        } catch (RejectedExecutionException full) {
          linked.execute(task);
        }
      }
      case CACHED_POOL -> cached.execute(task);
      case SUBMIT -> linked.submit(task);
      case SCHEDULE -> scheduled.schedule(task, 1, TimeUnit.NANOSECONDS);
      case TIMER -> timer.schedule(timerTask(task), 0);
      case FORK_JOIN -> forkJoin.submit(task);
      case RUN_ASYNC -> CompletableFuture.runAsync(task, forkJoin);
      case LOOP_TASK -> workers.giveLoopTask(task);
      case LOOP_MESSAGE -> workers.giveLoopMessage(task);
      case ORDERED_EXECUTOR -> workers.ordered.execute(task);
      case MAILBOX -> workers.tell(task);
      case STAGE, ASYNC_STAGE -> {
        CompletableFuture<String> source = new CompletableFuture<>();
        if (route == Step.Route.STAGE) {
          source.thenRun(task);
        } else {
          source.thenRunAsync(task, linked);
        }
        completer.run(() -> source.complete("done"));
      }
    }
  }

  /** A failure would end the timer for every later program. */
  private static TimerTask timerTask(Runnable task) {
    return new TimerTask() {
      @Override
      public void run() {
        try {
          task.run();
        } catch (Execution.Planned failure) {
          // As planned.
        }
      }
    };
  }

  /** Returns without the task having run. It stays in the queue until {@link #tidy}. */
  void queueAndCancel(Runnable task) {
    stalled.submit(task).cancel(false);
  }

  void tidy() {
    stalled.purge();
    workers.stopLoop();
    workers = new SharedWorkers(linked);
  }
}
