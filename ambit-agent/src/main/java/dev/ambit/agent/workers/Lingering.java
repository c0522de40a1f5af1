package dev.ambit.agent.workers;

import dev.ambit.agent.jdk.threads.Expiring;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;

/**
 * Holds that are dropped after one or two seconds, unless their owners have dropped them by then.
 */
@InJavaBase
final class Lingering extends Expiring<Ticket> {
  private static final Lingering HOLDS = new Lingering();

  private Lingering() {}

  static void add(Ticket hold) {
    HOLDS.list(hold);
    HOLDS.sweepSoon();
  }

  @Override
  protected void expire(Ticket hold) {
    Handoff.dropUnderLock(hold);
  }
}
