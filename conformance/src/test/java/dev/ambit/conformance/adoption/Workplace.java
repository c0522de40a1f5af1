package dev.ambit.conformance.adoption;

import dev.ambit.Scope;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;

/** A pool of one thread, so that each task meets what the last one left. */
abstract class Workplace {
  final ExecutorService pool = Scope.propagating(Executors.newFixedThreadPool(1));
  final CountDownLatch gate = new CountDownLatch(1);

  @AfterEach
  void stop() {
    pool.shutdownNow();
  }

  final <T> T onPool(Callable<T> task) throws Exception {
    return pool.submit(task).get();
  }

  /** Hands a task off now, to run when the gate opens. */
  final <T> Future<T> later(Callable<T> task) {
    return pool.submit(
        () -> {
          gate.await();
          return task.call();
        });
  }

  static <T> T onNewThread(Callable<T> task) throws Exception {
    FutureTask<T> result = new FutureTask<>(task);
    new Thread(result).start();
    return result.get();
  }

  static Scope.Entry request() {
    return new Scope().enter();
  }
}
