package dev.ambit.engine.variables;

import dev.ambit.engine.frames.ScopeState;
import org.jspecify.annotations.Nullable;

/**
 * A variable that starts, in each new scope, with its creator's value.
 *
 * <p>Values sit in a table that is copied on write, so a new scope shares its creator's. The root's
 * table would keep a value, and so its class loader, for ever. It therefore holds only a marker
 * that says "the root's present value"; when the root's value changes, the marker that scopes still
 * share is first replaced by the value that it stood for.
 */
public final class InheritedSlot extends Variable {
  private static final Box.Marker AS_IN_ROOT = new Box.Marker(null);

  public InheritedSlot() {}

  @Override
  public @Nullable Object get(ScopeState scope) {
    Box box = BoxTree.find(scope.inherited(), key);
    if (box == null) {
      return null;
    }
    Object value = box.get();
    return value == AS_IN_ROOT ? resolve(box) : value;
  }

  private @Nullable Object resolve(Box box) {
    Object present = root.get();
    Object value = box.get();
    return value == AS_IN_ROOT ? present : value;
  }

  @Override
  public void set(ScopeState scope, @Nullable Object value) {
    if (scope == ScopeState.ROOT) {
      setInRoot(value);
    } else if (value == null) {
      scope.inherit(key, null);
    } else {
      Box box = new Box(key, value);
      key.track(box);
      scope.inherit(key, box);
    }
  }

  @Override
  public void remove(ScopeState scope) {
    set(scope, null);
  }

  private synchronized void setInRoot(@Nullable Object value) {
    Box shared = BoxTree.find(ScopeState.ROOT.inherited(), key);
    if (shared != null) {
      shared.set(root.get());
      key.track(shared);
    }
    root.set(value);
    ScopeState.ROOT.inherit(key, value == null ? null : new Box(key, AS_IN_ROOT));
  }
}
