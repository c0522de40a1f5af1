package dev.ambit.conformance.harness;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Bounded waits that throw only unchecked exceptions, so that any lambda can use them. */
public final class Waits {
  /** The limit of each wait; the system property {@code patience} gives it in seconds. */
  public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 30));

  private Waits() {}

  public static void await(CountDownLatch latch) {
    if (!opens(latch, PATIENCE)) {
      throw new AssertionError("A latch did not open within " + PATIENCE);
    }
  }

  public static <T> T await(Future<T> future) {
    try {
      return future.get(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    } catch (ExecutionException | TimeoutException e) {
      throw new AssertionError(e);
    }
  }

  /** Polls, for state that offers nothing to wait on. */
  public static void until(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new AssertionError("A condition did not hold within " + PATIENCE);
      }
      LockSupport.parkNanos(500_000);
    }
  }

  static boolean opens(CountDownLatch latch, Duration limit) {
    try {
      return latch.await(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
