package dev.ambit.web;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ambit.Scope;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs some checks four times a second, on one thread.
 *
 * <p>Adding a check wakes nobody, so a request that ends normally pays only for an entry in a set.
 * The thread lives only while there are checks: a lasting one, such as the JDK's shared timer,
 * would keep the class loader of the application that happened to start it.
 */
final class Watchdog {
  private static final long ROUND_MILLIS = 250;

  /** Two seconds. Counted in rounds, so that a pause of the whole JVM uses up none of them. */
  static final int ROUNDS_OF_PATIENCE = 8;

  /** Answers at the end of each round. Made now, as the last round may follow an undeployment. */
  static final Hangups HANGUPS = new Hangups();

  private static final Set<Runnable> CHECKS = ConcurrentHashMap.newKeySet();
  private static final AtomicBoolean RUNNING = new AtomicBoolean();

  private Watchdog() {}

  static void add(Runnable check) {
    CHECKS.add(check);
    startUnlessRunning();
  }

  static void remove(Runnable check) {
    CHECKS.remove(check);
  }

  private static void startUnlessRunning() {
    if (RUNNING.get() || !RUNNING.compareAndSet(false, true)) {
      return;
    }
    boolean started = false;
    try (Scope.Entry root = Scope.getRootScope().enter()) {
      Thread thread = new Thread(null, Watchdog::patrol, "ambit-web-watchdog", 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
      thread.start();
      started = true;
    } finally {
      if (!started) {
        RUNNING.set(false);
      }
    }
  }

  private static void patrol() {
    try {
      do {
        // A service may have set the flag while it closed, which would make parking a no-op.
        boolean unused = Thread.interrupted();
        LockSupport.parkNanos(MILLISECONDS.toNanos(ROUND_MILLIS));
        for (Runnable check : CHECKS) {
          check.run();
          Thread.currentThread().setContextClassLoader(null);
        }
        HANGUPS.answerAll();
      } while (!CHECKS.isEmpty());
    } finally {
      RUNNING.set(false);
      if (!CHECKS.isEmpty()) {
        startUnlessRunning();
      }
    }
  }
}
