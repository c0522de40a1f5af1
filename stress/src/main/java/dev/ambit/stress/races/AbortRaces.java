package dev.ambit.stress.races;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ambit.Operation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;

/** An abort, against a task's submission, start and end, and against the operation's end. */
@SuppressWarnings({"FutureReturnValueIgnored", "ThreadPriorityCheck"})
public final class AbortRaces {
  /** A fork-join worker, since a thread pool's would clear a stray interrupt by itself. */
  private static final Executor POOL =
      new ForkJoinPool(1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);

  private AbortRaces() {}

  /** The result is the task's outcome, whether its future is cancelled, and the count of closes. */
  @JCStressTest
  @Outcome(id = "1, 0, 1", expect = Expect.ACCEPTABLE, desc = "It ran, held")
  @Outcome(id = "-1, 1, 1", expect = Expect.ACCEPTABLE, desc = "It was cancelled, and did not run")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class Submit {
    private final Held held = new Held();
    private @Nullable Future<?> future;

    @Actor
    public void submitAndRun() {
      // Not a method reference, since an abort spares the tasks of an executor.
      future = held.handOff(() -> held.useService());
      held.runQueued();
    }

    @Actor
    public void abort() {
      held.operation.abort();
    }

    @Arbiter
    public void judge(III_Result result) {
      held.operation.close();
      result.r1 = held.outcome;
      result.r2 = future != null && future.isCancelled() ? 1 : 0;
      result.r3 = held.closes.get();
    }
  }

  /** A task that would block. The result is what became of it, and the next task's interrupt. */
  @JCStressTest
  @Outcome(id = "0, 0", expect = Expect.ACCEPTABLE, desc = "It did not run")
  @Outcome(id = "1, 0", expect = Expect.ACCEPTABLE, desc = "It was interrupted")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class Start {
    private final Operation operation = Operation.start("race");
    private volatile boolean submitted;
    private volatile int outcome;

    @Actor
    public void submit(II_Result result) {
      operation.run(() -> POOL.execute(this::block));
      submitted = true;
      result.r2 = interruptOfNextTask();
      result.r1 = outcome;
      operation.close();
    }

    private void block() {
      try {
        outcome = new CountDownLatch(1).await(10, SECONDS) ? 0 : 2;
      } catch (InterruptedException aborted) {
        outcome = 1;
        Thread.currentThread().interrupt();
      }
    }

    @Actor
    public void abort() {
      while (!submitted) {
        Thread.yield();
      }
      operation.abort();
    }
  }

  /** A task that ends at once. The result is whether it ran, and the next task's interrupt. */
  @JCStressTest
  @Outcome(id = "1, 0", expect = Expect.ACCEPTABLE, desc = "Any interrupt stayed with it")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class TaskEnd {
    private final Operation operation = Operation.start("race");
    private volatile boolean ending;
    private volatile boolean aborting;

    @Actor
    public void submit(II_Result result) {
      operation.run(() -> POOL.execute(this::endWithTheAbort));
      result.r2 = interruptOfNextTask();
      result.r1 = ending ? 1 : 0;
      operation.close();
    }

    private void endWithTheAbort() {
      ending = true;
      while (!aborting) {
        Thread.yield();
      }
    }

    @Actor
    public void abort() {
      while (!ending) {
        Thread.yield();
      }
      aborting = true;
      operation.abort();
    }
  }

  /** The result is whether it was aborted, how often its action ran, and the count of closes. */
  @JCStressTest
  @Outcome(id = "1, 1, 1", expect = Expect.ACCEPTABLE, desc = "The abort came in time")
  @Outcome(id = "0, 0, 1", expect = Expect.ACCEPTABLE, desc = "The end came first")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class OperationEnd {
    private final Held held = new Held();
    private int actionsBeforeTheClose;

    public OperationEnd() {
      held.operation.onCancel(() -> actionsBeforeTheClose += 1 - held.closes.get());
    }

    @Actor
    public void close() {
      held.operation.close();
    }

    @Actor
    public void abort() {
      held.operation.abort();
    }

    @Arbiter
    public void judge(III_Result result) {
      result.r1 = held.operation.isAborted() ? 1 : 0;
      result.r2 = actionsBeforeTheClose;
      result.r3 = held.closes.get();
    }
  }

  private static int interruptOfNextTask() {
    CompletableFuture<Boolean> seen = new CompletableFuture<>();
    POOL.execute(() -> seen.complete(Thread.interrupted()));
    return seen.join() ? 1 : 0;
  }
}
