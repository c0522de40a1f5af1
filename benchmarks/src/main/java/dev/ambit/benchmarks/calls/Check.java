package dev.ambit.benchmarks.calls;

import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** A task that tells whether the context reached it. */
final class Check implements Runnable {
  private final CountDownLatch ran = new CountDownLatch(1);
  private @Nullable Object seen;

  @Override
  public void run() {
    seen = Carrier.CHOSEN.read();
    ran.countDown();
  }

  /** Waits until the task has run, and ends the JVM if the context was lost. */
  Check await() throws InterruptedException {
    ran.await();
    Carrier.requireArrival(seen);
    return this;
  }
}
