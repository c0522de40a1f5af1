package dev.ambit.testing;

import java.util.concurrent.LinkedBlockingDeque;

/** A queue that the agent cannot trust to add what it is offered, so a pool on it has a ledger. */
public final class OverridingQueue extends LinkedBlockingDeque<Runnable> {
  private static final long serialVersionUID = 1;

  public OverridingQueue(int capacity) {
    super(capacity);
  }

  @Override
  public boolean offer(Runnable task) {
    return offerLast(task);
  }
}
