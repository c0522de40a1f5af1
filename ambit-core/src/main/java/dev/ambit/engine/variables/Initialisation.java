package dev.ambit.engine.variables;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;

/**
 * One thread's making of a box's value.
 *
 * <p>Other readers wait on this alone, so unrelated variables are not blocked, and no monitor is
 * held, so a virtual thread is not pinned. Before it waits, a thread follows the chain of who waits
 * for whom; the one that would close a cycle throws instead, which lets the others go on.
 */
final class Initialisation {
  /** What each waiting thread waits for. Guarded by itself. */
  private static final Map<Thread, Initialisation> WAITING = new HashMap<>();

  private final Thread maker = Thread.currentThread();
  private final Semaphore done = new Semaphore(0);
  private volatile boolean finished;

  void finish() {
    finished = true;
    done.release();
  }

  /** Waits for the maker. An interrupt is kept for the caller, as it is by a lock. */
  void await() {
    Thread me = Thread.currentThread();
    synchronized (WAITING) {
      for (Initialisation next = this;
          next != null && !next.finished;
          next = WAITING.get(next.maker)) {
        if (next.maker.equals(me)) {
          throw new IllegalStateException(
              "Cycle between initial values: a ScopeLocal's initialiser reads that same ScopeLocal,"
                  + " directly or through others. Break the cycle, or read the value later.");
        }
      }
      WAITING.put(me, this);
    }
    try {
      done.acquireUninterruptibly();
      done.release();
    } finally {
      synchronized (WAITING) {
        WAITING.remove(me);
      }
    }
  }
}
