package dev.ambit.engine.variables;

import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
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
    Box box = find(scope);
    if (box != null) {
      Object value = box.get();
      if (!(value instanceof Box.Marker)) {
        return value;
      }
    }
    return initial == null ? null : initialise(scope, initial);
  }

  @Override
  public void set(ScopeState scope, @Nullable Object value) {
    Box box = find(scope);
    if (box == null) {
      Box added = new Box(key, value);
      box = add(scope, added);
      if (box == added) {
        return;
      }
    }
    box.set(value);
  }

  @Override
  public void remove(ScopeState scope) {
    Box box = find(scope);
    if (box != null) {
      box.set(UNSET);
    }
  }

  /** Makes a scope's first value. Runs inside that scope. */
  @Nullable Object make(ScopeState scope, Supplier<?> supplier) {
    return supplier.get();
  }

  @Nullable Box find(ScopeState scope) {
    return scope == ScopeState.ROOT ? root : SlotTable.find(scope, key);
  }

  private Box add(ScopeState scope, Box added) {
    key.track(added);
    return SlotTable.addIfAbsent(scope, added);
  }

  private @Nullable Object initialise(ScopeState scope, Supplier<?> supplier) {
    Box box = find(scope);
    if (box == null) {
      box = add(scope, new Box(key, UNSET));
    }
    while (true) {
      Object value = box.get();
      if (value instanceof Box.Marker marker && marker.making != null) {
        marker.making.await();
      } else if (value != UNSET) {
        return value;
      } else {
        Initialisation mine = new Initialisation();
        Box.Marker making = new Box.Marker(mine);
        if (box.replace(UNSET, making)) {
          Object made = UNSET;
          boolean kept;
          Object visit = null;
          try {
            visit = Handoff.visit(scope);
            made = make(scope, supplier);
          } finally {
            // A value that was set meanwhile wins. After a failure, the next reader tries again.
            kept = box.replace(making, made);
            mine.finish();
            Handoff.endVisit(visit);
          }
          if (kept || box.get() == UNSET) {
            return made;
          }
        }
      }
    }
  }
}
