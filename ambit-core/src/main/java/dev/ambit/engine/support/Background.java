package dev.ambit.engine.support;

import dev.ambit.engine.Host;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import java.lang.ref.Cleaner;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Ambit's own threads. They start on first need, in the root, and never keep the JVM running. */
public final class Background {
  /**
   * Whether the engine's classes can never be unloaded. If they can, a lasting clean-up action
   * would keep their class loader alive.
   */
  public static final boolean ENGINE_IS_PERMANENT =
      Host.AGENT || ClassLoader.getSystemClassLoader().equals(Background.class.getClassLoader());

  private static final String THREAD_NAME = "ambit-background";

  private static final class Cleaning {
    static final Cleaner CLEANER = Cleaner.create();
  }

  private static final class Timers {
    static final ScheduledThreadPoolExecutor POOL = create();

    private static ScheduledThreadPoolExecutor create() {
      // More than one thread, so that a service that is slow to close does not stop the clocks.
      ScheduledThreadPoolExecutor pool = new ScheduledThreadPoolExecutor(4, Timers::newThread);
      pool.setRemoveOnCancelPolicy(true);
      pool.setKeepAliveTime(2, TimeUnit.SECONDS);
      pool.allowCoreThreadTimeOut(true);
      return pool;
    }

    private static Thread newThread(Runnable worker) {
      Thread thread = new Thread(null, worker, THREAD_NAME, 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
      return thread;
    }
  }

  private Background() {}

  public static boolean owns(Thread thread) {
    return THREAD_NAME.equals(thread.getName());
  }

  /** Runs an action when an object has been collected, or at the result's {@code clean()}. */
  public static Cleaner.Cleanable whenUnreachable(Object object, Runnable action) {
    return Cleaning.CLEANER.register(object, action);
  }

  /** Runs a task in the root, as soon as a thread is free. */
  public static void execute(Runnable task) {
    after(0, task);
  }

  /** Runs a task in the root, after a delay. */
  public static void after(long nanos, Runnable task) {
    Future<?> unused = schedule(nanos, task);
  }

  /** As {@link #after}, for a caller that may cancel it. */
  public static Future<?> schedule(long nanos, Runnable task) {
    Cell cell = Cell.current();
    Frame outer = cell.frame;
    // No user code runs in between, so the listeners need not hear of this.
    cell.frame = null;
    try {
      return Timers.POOL.schedule(() -> runReporting(task), nanos, TimeUnit.NANOSECONDS);
    } finally {
      cell.frame = outer;
    }
  }

  private static void runReporting(Runnable task) {
    try {
      task.run();
    } catch (Throwable failure) {
      Log.warn("A background task of Ambit's failed", failure);
    }
  }
}
