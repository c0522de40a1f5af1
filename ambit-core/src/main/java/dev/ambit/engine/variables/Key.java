package dev.ambit.engine.variables;

import dev.ambit.engine.support.Background;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands for a variable in tables, without keeping it alive.
 *
 * <p>A scope holds its values strongly, so that one which refers to its scope is freed with it.
 * Freeing the values of a dropped variable then takes a way back from the variable to them, and a
 * weak reference for every value would double the cost of a scope. So a key remembers only its
 * first {@link #TRACKED} values. A variable that has had more is in practice a constant; if it is
 * dropped after all, the rest go when their table is next rebuilt, as a {@code ThreadLocal}'s do.
 * The references to values that have gone with their scopes are pruned after a collection.
 */
public final class Key extends WeakReference<Object> {
  private static final int TRACKED = 4096;
  private static final AtomicInteger MADE = new AtomicInteger();

  /** So few references are not worth pruning. */
  private static final int FEW = 8;

  final int hash = hash(MADE.getAndIncrement());

  // Guarded by this.
  private final ArrayList<WeakReference<Box>> tracked = new ArrayList<>(0);
  private int remembered;

  /** Written under the lock; a stale read only takes the lock once more. */
  private boolean full = !Background.ENGINE_IS_PERMANENT;

  public Key(Object variable) {
    super(variable);
  }

  /** Returns a key for a table's own use. It counts as dropped. */
  static Key ofNoVariable() {
    Key key = new Key(Key.class);
    key.clear();
    return key;
  }

  /**
   * Steps by the golden ratio, which spreads consecutive keys evenly over any power of two. Each
   * run of 64 is also shuffled, or keys at a regular distance would share their low bits.
   */
  private static int hash(int number) {
    return (number * 0x61c88647) ^ Integer.reverse((number >>> 6) * 0x61c88647);
  }

  boolean isDropped() {
    return refersTo(null);
  }

  /** Arranges for a box to be emptied when the variable, which the caller holds, is dropped. */
  void track(Box box) {
    if (!full) {
      remember(box);
    }
  }

  private synchronized void remember(Box box) {
    if (remembered++ == 0) {
      Background.whenUnreachable(Objects.requireNonNull(get()), this::emptyTracked);
    }
    full = remembered >= TRACKED;
    tracked.add(new WeakReference<>(box));
    if (tracked.size() == FEW + 1) {
      pruneAfterNextCollection();
    }
  }

  private void pruneAfterNextCollection() {
    Background.whenUnreachable(new Object(), this::prune);
  }

  private synchronized void prune() {
    tracked.removeIf(reference -> reference.refersTo(null));
    tracked.trimToSize();
    if (tracked.size() > FEW) {
      pruneAfterNextCollection();
    }
  }

  private synchronized void emptyTracked() {
    for (WeakReference<Box> reference : tracked) {
      Box box = reference.get();
      if (box != null) {
        box.set(null);
      }
    }
    tracked.clear();
    tracked.trimToSize();
  }
}
