package dev.ambit.engine;

import org.jspecify.annotations.Nullable;

/** A variable with one value for each scope. Safe for use by any thread. */
public abstract class Variable {
  /** The value of a binding that has none. */
  static final Binding.Marker UNSET = new Binding.Marker(null);

  final Key key = new Key(this);

  /** Kept here and not in the root, which lives for ever, so that it goes with the variable. */
  final Binding root = new Binding(key, UNSET);

  Variable() {}

  /** Returns the key that {@link #peek} needs. */
  public final Object key() {
    return key;
  }

  /** Returns the hash that goes with a key. */
  public static int hashOf(Object key) {
    return ((Key) key).hash;
  }

  /**
   * Returns the current scope's own value if it is in the first place that it could be, and
   * otherwise null. The caller keeps the key and its hash at hand, which spares every read two
   * loads.
   */
  public static @Nullable Object peek(Object key, int hash) {
    Frame frame = Cell.current().frame;
    @Nullable Binding[] table = frame == null ? null : frame.scope.slots;
    Binding binding = table == null ? null : Bindings.first(table, key, hash);
    return binding == null ? null : binding.value();
  }

  /** Returns a scope's value. */
  public abstract @Nullable Object get(ScopeState scope);

  /** Sets a scope's value. */
  public abstract void set(ScopeState scope, @Nullable Object value);

  /** Unsets a scope's value. */
  public abstract void remove(ScopeState scope);
}
