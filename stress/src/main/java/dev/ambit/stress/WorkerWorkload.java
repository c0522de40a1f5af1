package dev.ambit.stress;

import dev.ambit.Operation;
import dev.ambit.Scope;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Each round has new {@link SharedWorkers}, which its first operation starts and all use. */
final class WorkerWorkload implements Workload {
  private static final int OPERATIONS = 500;

  private final ExecutorService pool = Executors.newFixedThreadPool(2);
  private final AtomicInteger wrong = new AtomicInteger();

  @Override
  public void round() throws InterruptedException {
    SharedWorkers workers = new SharedWorkers(pool);
    CountDownLatch unfinished = new CountDownLatch(5 * OPERATIONS);
    Runnable message =
        () -> {
          require(Scope.getCurrent() == Scope.getRootScope());
          unfinished.countDown();
        };
    for (int i = 0; i < OPERATIONS; i++) {
      try (Operation operation = Operation.start("shared workers")) {
        AtomicInteger tasksLeft = new AtomicInteger(2);
        Runnable task =
            () -> {
              require(Scope.getCurrent() == operation.scope());
              tasksLeft.decrementAndGet();
              unfinished.countDown();
            };
        operation
            .whenEnded()
            .thenRun(
                () -> {
                  require(tasksLeft.get() == 0);
                  unfinished.countDown();
                });
        operation
            .scope()
            .run(
                () -> {
                  workers.giveLoopTask(task);
                  workers.giveLoopMessage(message);
                  workers.ordered.execute(task);
                  workers.tell(message);
                });
      }
    }
    require(unfinished.await(1, TimeUnit.MINUTES));
    workers.stopLoop();
    finish();
  }

  private void require(boolean right) {
    if (!right) {
      wrong.incrementAndGet();
    }
  }

  @Override
  public void finish() {
    if (wrong.get() != 0) {
      throw new IllegalStateException(wrong + " wrong scopes or ends among the shared workers");
    }
  }
}
