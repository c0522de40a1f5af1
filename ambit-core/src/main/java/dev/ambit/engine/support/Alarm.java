package dev.ambit.engine.support;

import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A background task that many threads may ask for, cheaply. A run begins after each request, one
 * run serves all the requests before it, and runs do not overlap.
 */
public final class Alarm {
  private final long delayNanos;
  private final Runnable task;

  /** Whether a run is scheduled or under way. */
  private final AtomicBoolean busy = new AtomicBoolean();

  /** Whether there has been a request since the last run began. */
  private volatile boolean wanted;

  public Alarm(long delayNanos, Runnable task) {
    this.delayNanos = delayNanos;
    this.task = task;
  }

  /** Asks for a run within the delay, or that long after the present run. The task may call it. */
  public void set() {
    if (!wanted) {
      wanted = true;
    }
    if (!busy.get() && busy.compareAndSet(false, true)) {
      try {
        Background.after(delayNanos, this::ring);
      } catch (VirtualMachineError exhausted) {
        busy.set(false);
        throw exhausted;
      }
    }
  }

  private void ring() {
    wanted = false;
    try {
      task.run();
    } finally {
      busy.set(false);
      if (wanted) {
        set();
      }
    }
  }
}
