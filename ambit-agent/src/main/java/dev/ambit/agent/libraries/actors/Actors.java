package dev.ambit.agent.libraries.actors;

import dev.ambit.agent.jdk.pools.Rounds;
import dev.ambit.agent.jdk.pools.Timers;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;

/**
 * Gives messages and timers their frames. An actor that keeps itself going, by either means, is
 * periodic work once its operation has ended; see {@link Rounds}.
 */
@InJavaBase
public final class Actors {
  /** The scheduler's default tick. A delay only decides how many rounds a chain is given. */
  private static final long TICK_NANOS = 10_000_000;

  private Actors() {}

  public static void sent(Object envelope) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null) {
      Attachment.of(envelope).set(envelope, Rounds.next(frame, 0));
    }
  }

  public static void scheduled(Object timer, int ticks) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null) {
      Attachment.of(timer).set(timer, Timers.ticket(frame, Math.max(ticks, 1) * TICK_NANOS));
    }
  }
}
