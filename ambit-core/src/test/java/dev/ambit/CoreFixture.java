package dev.ambit;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/**
 * What the core's tests share. After each, the thread must be back in the root, and every warning
 * must have been expected.
 */
@Timeout(120)
public abstract class CoreFixture {
  protected static final Scope ROOT = Scope.getRootScope();
  private static final Logger LOGGER = Logger.getLogger("dev.ambit");

  protected final Scope a = new Scope();
  protected final Scope b = new Scope();
  protected final List<Object> events = new CopyOnWriteArrayList<>();

  private final BlockingQueue<LogRecord> warnings = new LinkedBlockingQueue<>();
  private final List<ExecutorService> pools = new ArrayList<>();

  @BeforeEach
  final void catchWarnings() {
    LOGGER.setFilter(warning -> !warnings.add(warning));
  }

  @AfterEach
  final void checkInvariants() {
    pools.forEach(ExecutorService::shutdownNow);
    LOGGER.setFilter(null);
    assertThat(Scope.getCurrent()).isSameAs(ROOT);
    assertThat(warnings).extracting(LogRecord::getMessage).isEmpty();
  }

  protected final LogRecord nextWarning() throws InterruptedException {
    LogRecord warning = warnings.poll(60, SECONDS);
    assertThat(warning).as("a warning").isNotNull();
    return warning;
  }

  /** Shuts the pool down after the test. */
  protected final <E extends ExecutorService> E owned(E pool) {
    pools.add(pool);
    return pool;
  }

  protected final void noteScope() {
    events.add(Scope.getCurrent());
  }

  /** Runs code on a new thread that belongs to the root, with or without the agent. */
  protected static <T> Future<T> inThread(Callable<T> body) {
    return ROOT.call(
        () -> {
          FutureTask<T> task = new FutureTask<>(body);
          new Thread(task).start();
          return task;
        });
  }

  protected static void await(CountDownLatch latch) {
    try {
      assertThat(latch.await(60, SECONDS)).as("the latch opened").isTrue();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  protected static boolean hasEnded(Operation operation) {
    return operation.whenEnded().toCompletableFuture().isDone();
  }

  protected static void awaitEnd(Operation operation) throws Exception {
    operation.whenEnded().toCompletableFuture().get(60, SECONDS);
  }

  protected static long usedHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /** Runs code in a new scope, to which it keeps only a weak reference. */
  protected static WeakReference<Scope> inDroppedScope(Runnable body) {
    Scope scope = new Scope();
    scope.run(body);
    return new WeakReference<>(scope);
  }
}
