package dev.ambit.agent.fibers;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the monitors and interrupts of an application's thread safe while it carries a fiber. The
 * JDK takes a carrier to be its own worker, which has neither.
 */
@InJavaBase
public final class Carrier {
  private static final boolean YIELD_TAKES_MONITORS = Runtime.version().feature() >= 24;

  /** The capacity of HotSpot's per-thread stack of uncontended locks. */
  private static final int LOCK_STACK = 8;

  private final Object[] locks = new Object[LOCK_STACK];

  // The calls of interrupt() on this thread that have begun, and those that have returned.
  private final AtomicInteger begun = new AtomicInteger();
  private final AtomicInteger ended = new AtomicInteger();

  private Carrier() {
    for (int index = 0; index < LOCK_STACK; index++) {
      locks[index] = new Object();
    }
  }

  static Carrier mine() {
    ThreadCell cell = ThreadCell.mine();
    Carrier carrier = (Carrier) cell.carrier;
    if (carrier == null) {
      carrier = new Carrier();
      cell.carrier = carrier;
    }
    return carrier;
  }

  /**
   * A virtual thread that yields takes its carrier's whole lock stack with it. Filling that stack
   * for a moment pushes the carrier's own monitors out, into a form that records their owner.
   */
  void protectMonitors() {
    if (YIELD_TAKES_MONITORS) {
      lockFrom(0);
    }
  }

  private void lockFrom(int index) {
    synchronized (locks[index]) {
      if (index + 1 < LOCK_STACK) {
        lockFrom(index + 1);
      }
    }
  }

  /**
   * Returns how often this thread has been interrupted, once no interrupt is half made. The JDK
   * clears a carrier's status at each switch, so only a change in this number shows one that came
   * during a turn.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Parking returns at once on an interrupted thread.
  int interrupts() {
    while (true) {
      int count = ended.get();
      if (begun.get() == count) {
        return count;
      }
      Thread.yield();
    }
  }

  /** Returns what {@link #interrupted} needs. */
  public static @Nullable Object interrupting(Thread target) {
    ThreadCell cell = ThreadCell.of(target);
    Carrier carrier = cell == null ? null : (Carrier) cell.carrier;
    if (carrier != null) {
      carrier.begun.incrementAndGet();
    }
    return carrier;
  }

  /** Called once the status is set, and before the JDK closes any channel, which may block. */
  public static @Nullable Object interrupted(@Nullable Object saved) {
    if (saved instanceof Carrier carrier) {
      carrier.ended.incrementAndGet();
    }
    return null;
  }
}
