package dev.ambit.engine;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A variable that is unset in each new scope, and may make its value on first use. */
public class Slot extends Variable {
  private final @Nullable Supplier<?> initial;

  public Slot(@Nullable Supplier<?> initial) {
    this.initial = initial;
  }

  @Override
  public final @Nullable Object get(ScopeState scope) {
    Binding binding = find(scope);
    if (binding != null) {
      Object value = binding.get();
      if (!(value instanceof Binding.Marker)) {
        return value;
      }
    }
    return initial == null ? null : initialise(scope, initial);
  }

  @Override
  public void set(ScopeState scope, @Nullable Object value) {
    Binding binding = find(scope);
    if (binding == null) {
      Binding added = new Binding(key, value);
      binding = add(scope, added);
      if (binding == added) {
        return;
      }
    }
    binding.set(value);
  }

  @Override
  public void remove(ScopeState scope) {
    Binding binding = find(scope);
    if (binding != null) {
      binding.set(UNSET);
    }
  }

  /** Makes a scope's first value. Runs inside that scope. */
  @Nullable Object make(ScopeState scope, Supplier<?> supplier) {
    return supplier.get();
  }

  @Nullable Binding find(ScopeState scope) {
    return scope == ScopeState.ROOT ? root : SlotTable.find(scope, key);
  }

  private Binding add(ScopeState scope, Binding added) {
    key.track(added);
    return SlotTable.addIfAbsent(scope, added);
  }

  private @Nullable Object initialise(ScopeState scope, Supplier<?> supplier) {
    Binding binding = find(scope);
    if (binding == null) {
      binding = add(scope, new Binding(key, UNSET));
    }
    while (true) {
      Object value = binding.get();
      if (value instanceof Binding.Marker marker && marker.making != null) {
        marker.making.await();
      } else if (value != UNSET) {
        return value;
      } else {
        Initialisation mine = new Initialisation();
        Binding.Marker making = new Binding.Marker(mine);
        if (binding.replace(UNSET, making)) {
          Object made = UNSET;
          boolean kept;
          Object visit = null;
          try {
            visit = Handoff.visit(scope);
            made = make(scope, supplier);
          } finally {
            // A value that was set meanwhile wins. After a failure, the next reader tries again.
            kept = binding.replace(making, made);
            mine.finish();
            Handoff.endVisit(visit);
          }
          if (kept || binding.get() == UNSET) {
            return made;
          }
        }
      }
    }
  }
}
