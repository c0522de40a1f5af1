package dev.ambit.agent.workers;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.support.Alarm;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Holds that are dropped after one or two seconds, unless their owners have dropped them by then.
 */
@InJavaBase
final class Lingering implements Runnable {
  static final long MILLIS = 1000;

  private static final Lingering HOLDS = new Lingering();
  private static final Alarm SWEEP = new Alarm(TimeUnit.MILLISECONDS.toNanos(MILLIS), HOLDS);

  /** Guarded by this. */
  private List<Ticket> fresh = new ArrayList<>();

  /** Those that the last sweep found. Only the sweep touches it. */
  private List<Ticket> due = List.of();

  private Lingering() {}

  static void add(Ticket hold) {
    synchronized (HOLDS) {
      HOLDS.fresh.add(hold);
    }
    SWEEP.set();
  }

  @Override
  public void run() {
    for (Ticket hold : due) {
      Handoff.dropUnderLock(hold);
    }
    synchronized (this) {
      due = fresh;
      fresh = new ArrayList<>();
    }
    if (!due.isEmpty()) {
      SWEEP.set();
    }
  }
}
