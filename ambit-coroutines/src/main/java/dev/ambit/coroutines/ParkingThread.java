package dev.ambit.coroutines;

import static java.util.Objects.requireNonNull;

import dev.ambit.engine.Host;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The switch that needs only public API: each side wakes the other, and parks. */
final class ParkingThread {
  private static final ThreadFactory VIRTUAL_THREADS = virtualThreads();

  private final Thread thread;
  private boolean started;

  /** The thread that waits for this one; null unless it is this one's turn. */
  private volatile @Nullable Thread resumer;

  ParkingThread(Runnable body) {
    thread =
        requireNonNull(
            VIRTUAL_THREADS.newThread(
                () -> {
                  try {
                    body.run();
                  } finally {
                    endTurn();
                  }
                }));
  }

  /** Uses reflection because this jar also serves Java 17. */
  private static ThreadFactory virtualThreads() {
    try {
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      return (ThreadFactory)
          Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JVM has no virtual threads", e);
    }
  }

  void resume() {
    boolean first = !started;
    started = true;
    resumer = Thread.currentThread();
    if (first) {
      Host.INSTANCE.startFiberThread(thread);
    } else {
      LockSupport.unpark(thread);
    }
    awaitTurn(false);
  }

  void suspend() {
    endTurn();
    awaitTurn(true);
  }

  private void endTurn() {
    Thread waiting = resumer;
    resumer = null;
    LockSupport.unpark(waiting);
  }

  private void awaitTurn(boolean fibers) {
    boolean interrupted = false;
    while ((resumer != null) != fibers) {
      interrupted |= Thread.interrupted();
      LockSupport.park(this);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
