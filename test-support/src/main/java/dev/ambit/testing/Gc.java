package dev.ambit.testing;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for the garbage collector, for tests that show that something is not kept. */
public final class Gc {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private Gc() {}

  /** Fails unless the referent is collected within 30 seconds. */
  public static void awaitCollected(Reference<?> reference) {
    if (!collectUntil(() -> reference.refersTo(null), PATIENCE)) {
      throw new AssertionError("Still reachable after " + PATIENCE + ": " + reference.get());
    }
  }

  /** Collects once, and returns whether the referent survived. For the control of a leak test. */
  public static boolean survivesCollection(Reference<?> reference) {
    System.gc();
    return !reference.refersTo(null);
  }

  /** Collects, with growing pauses, and returns whether the condition held within the limit. */
  public static boolean collectUntil(BooleanSupplier condition, Duration limit) {
    long start = System.nanoTime();
    for (long pause = 5; !condition.getAsBoolean(); pause = Math.min(pause * 2, 1000)) {
      if (System.nanoTime() - start > limit.toNanos()) {
        return false;
      }
      System.gc();
      if (!condition.getAsBoolean()) {
        LockSupport.parkNanos(Duration.ofMillis(pause).toNanos());
      }
    }
    return true;
  }
}
