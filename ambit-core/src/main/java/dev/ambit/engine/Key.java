package dev.ambit.engine;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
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
 */
final class Key extends WeakReference<Object> {
  private static final int TRACKED = 4096;
  private static final AtomicInteger HASHES = new AtomicInteger();

  /** Steps by the golden ratio, which spreads consecutive keys evenly over any power of two. */
  final int hash = HASHES.getAndAdd(0x61c88647);

  /** Guarded by this. */
  private final List<WeakReference<Binding>> tracked = new ArrayList<>(0);

  /** Written under the lock; a stale read only takes the lock once more. */
  private boolean full = !Background.ENGINE_IS_PERMANENT;

  Key(Object variable) {
    super(variable);
  }

  boolean isDropped() {
    return refersTo(null);
  }

  /** Arranges for a binding to be emptied when the variable, which the caller holds, is dropped. */
  void track(Binding binding) {
    if (!full) {
      remember(binding);
    }
  }

  private synchronized void remember(Binding binding) {
    if (tracked.isEmpty()) {
      Background.whenUnreachable(Objects.requireNonNull(get()), this::emptyTracked);
    }
    tracked.add(new WeakReference<>(binding));
    full = tracked.size() >= TRACKED;
  }

  private synchronized void emptyTracked() {
    for (WeakReference<Binding> reference : tracked) {
      Binding binding = reference.get();
      if (binding != null) {
        binding.set(null);
      }
    }
    tracked.clear();
  }
}
