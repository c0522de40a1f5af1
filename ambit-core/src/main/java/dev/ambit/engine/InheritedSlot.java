package dev.ambit.engine;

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
  private static final Binding.Marker AS_IN_ROOT = new Binding.Marker(null);

  public InheritedSlot() {}

  @Override
  public @Nullable Object get(ScopeState scope) {
    Binding binding = BindingTree.find(scope.inherited(), key);
    if (binding == null) {
      return null;
    }
    Object value = binding.get();
    return value == AS_IN_ROOT ? resolve(binding) : value;
  }

  private @Nullable Object resolve(Binding binding) {
    Object present = root.get();
    Object value = binding.get();
    return value == AS_IN_ROOT ? present : value;
  }

  @Override
  public void set(ScopeState scope, @Nullable Object value) {
    if (scope == ScopeState.ROOT) {
      setInRoot(value);
    } else if (value == null) {
      scope.inherit(key, null);
    } else {
      Binding binding = new Binding(key, value);
      key.track(binding);
      scope.inherit(key, binding);
    }
  }

  @Override
  public void remove(ScopeState scope) {
    set(scope, null);
  }

  private synchronized void setInRoot(@Nullable Object value) {
    Binding shared = BindingTree.find(ScopeState.ROOT.inherited(), key);
    if (shared != null) {
      shared.set(root.get());
      key.track(shared);
    }
    root.set(value);
    ScopeState.ROOT.inherit(key, value == null ? null : new Binding(key, AS_IN_ROOT));
  }
}
