package dev.ambit.agent.workers;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.EnteredFrame;

/** Called around each call that {@link LifetimeSites} finds. */
@InJavaBase
public final class Lifetimes {
  private Lifetimes() {}

  public static void listening() {
    EnteredFrame.lendWeakly(ThreadCell.mine());
  }

  public static void listened() {
    EnteredFrame.stopLending(ThreadCell.mine());
  }
}
