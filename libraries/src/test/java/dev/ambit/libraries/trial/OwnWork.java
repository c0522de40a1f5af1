package dev.ambit.libraries.trial;

import dev.ambit.conformance.harness.Scenario;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Scenarios in which a library loops or waits for one operation, whose scope must be kept. */
public final class OwnWork {
  /** Makes a pool that has room for one item, and has the stage stop it. */
  @FunctionalInterface
  public interface Lender {
    /** Returns the way to borrow. Closing the item gives it back. */
    Callable<AutoCloseable> create(Stage stage) throws Exception;
  }

  private OwnWork() {}

  /** Plays a script on the caller's thread, in a pool's task, and on a thread of the operation. */
  public static Scenario onEachKindOfThread(Scenario scenario) {
    return stage -> {
      Script script = scenario.setUp(stage);
      ExecutorService pool = stage.executor(Executors.newSingleThreadExecutor());
      return turn -> {
        Callable<Boolean> work =
            () -> {
              script.play(turn);
              return turn.probe().pass(true);
            };
        work.call();
        Waits.await(pool.submit(work));
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        new Thread(
                () -> {
                  try {
                    done.complete(work.call());
                  } catch (Exception | AssertionError e) {
                    done.completeExceptionally(e);
                  }
                })
            .start();
        Waits.await(done);
      };
    };
  }

  /**
   * An operation, and then its task, borrow what another gave back. The task has to wait for it.
   */
  public static Scenario borrowing(Lender lender) {
    return stage -> {
      Supplier<Callable<AutoCloseable>> borrow = stage.lazy(() -> lender.create(stage));
      ExecutorService pool = stage.executor(Executors.newSingleThreadExecutor());
      Script use =
          turn -> {
            try (AutoCloseable item = borrow.get().call()) {
              turn.probe().run();
            }
          };
      return turn -> {
        use.play(turn);
        turn.asOther(use);
        use.play(turn);
        AtomicReference<AutoCloseable> lent = new AtomicReference<>();
        turn.asOther(other -> lent.set(borrow.get().call()));
        CompletableFuture<Thread> waiter = new CompletableFuture<>();
        Future<Boolean> task =
            pool.submit(
                () -> {
                  waiter.complete(Thread.currentThread());
                  use.play(turn);
                  return true;
                });
        Thread thread = Waits.await(waiter);
        Waits.until(() -> thread.getState() != Thread.State.RUNNABLE);
        turn.asOther(other -> lent.get().close());
        Waits.await(task);
      };
    };
  }
}
