package dev.ambit.agent.boot;

import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Checks, on a JDK that Ambit is not tested on, that hooks which fit also work.
 *
 * <p>It must leave no trace. So it does not touch {@code ForkJoinPool}, {@code CompletableFuture}
 * or a virtual thread: their first use fixes settings that {@code main} may yet mean to make.
 */
final class Probe implements Runnable, ThreadFactory {
  private static final long PATIENCE_SECONDS = 30;

  private final BlockingQueue<ScopeState> seen = new LinkedBlockingQueue<>();

  private Probe() {}

  static boolean isTested(int jdk) {
    return jdk == 17 || jdk == 21 || jdk == 25;
  }

  /** Throws {@link IllegalStateException} if some work runs in another scope than its own. */
  static void check() throws InterruptedException {
    Probe probe = new Probe();
    List<ScopeState> scopes =
        List.of(ScopeState.create(null), ScopeState.create(null), ScopeState.ROOT);
    List<ThreadPoolExecutor> pools =
        List.of(
            probe.pool(new LinkedBlockingQueue<>()),
            probe.pool(new ArrayBlockingQueue<>(1)),
            probe.pool(new LinkedTransferQueue<>()));
    for (ScopeState scope : scopes) {
      Object saved = Handoff.enter(scope == ScopeState.ROOT ? null : scope);
      try {
        probe.handOff(scope, pools);
      } finally {
        Handoff.exit(saved);
      }
    }
    for (ThreadPoolExecutor pool : pools) {
      pool.shutdown();
      pool.awaitTermination(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }
  }

  private ThreadPoolExecutor pool(BlockingQueue<Runnable> queue) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(1, 1, PATIENCE_SECONDS, TimeUnit.SECONDS, queue, this);
    // A wait with no time limit would initialise ForkJoinPool.
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private void handOff(ScopeState scope, List<ThreadPoolExecutor> pools)
      throws InterruptedException {
    Thread thread = new Thread(this, "ambit-probe");
    thread.start();
    expect(scope, "a new Thread");
    thread.join();
    for (ThreadPoolExecutor pool : pools) {
      pool.execute(this);
      expect(
          scope, "a ThreadPoolExecutor's task on a " + pool.getQueue().getClass().getSimpleName());
    }
    ForkJoinTask.adapt(this).invoke();
    expect(scope, "a ForkJoinTask");
  }

  private void expect(ScopeState scope, String work) throws InterruptedException {
    if (seen.poll(PATIENCE_SECONDS, TimeUnit.SECONDS) != scope) {
      throw new IllegalStateException("in a trial, " + work + " did not run in its own scope");
    }
  }

  @Override
  public void run() {
    seen.add(ScopeState.current());
  }

  @Override
  public Thread newThread(Runnable worker) {
    return new Thread(worker, "ambit-probe");
  }
}
