package dev.ambit.agent.jdk.threads;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.support.Alarm;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Things that each expire at the second sweep after they are added: in one or two seconds. */
@InJavaBase
public abstract class Expiring<T> implements Runnable {
  /** The time between sweeps. */
  public static final long MILLIS = 1000;

  @SuppressWarnings("this-escape") // It only keeps the reference until it is set.
  private final Alarm sweep = new Alarm(TimeUnit.MILLISECONDS.toNanos(MILLIS), this);

  /** Guarded by this. */
  private List<T> fresh = new ArrayList<>();

  /** Those that the last sweep found. Only the sweep touches it. */
  private List<T> due = List.of();

  protected Expiring() {}

  protected abstract void expire(T thing);

  /** Takes effect at the next sweep, which the caller must see to. */
  protected final synchronized void list(T thing) {
    fresh.add(thing);
  }

  protected final void sweepSoon() {
    sweep.set();
  }

  @Override
  public void run() {
    for (T thing : due) {
      expire(thing);
    }
    synchronized (this) {
      due = fresh;
      fresh = new ArrayList<>();
    }
    if (!due.isEmpty()) {
      sweepSoon();
    }
  }
}
