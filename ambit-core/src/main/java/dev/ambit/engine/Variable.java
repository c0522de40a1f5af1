package dev.ambit.engine;

import org.jspecify.annotations.Nullable;

/** A variable with one value for each scope. Safe for use by any thread. */
public abstract class Variable {
  /** The value of a binding that has none. */
  static final Binding.Marker UNSET = new Binding.Marker();

  final Key key = new Key(this);

  /** Kept here and not in the root, which lives for ever, so that it goes with the variable. */
  final Binding root = new Binding(key, UNSET);

  Variable() {}

  /** Returns a scope's value. */
  public abstract @Nullable Object get(ScopeState scope);

  /** Sets a scope's value. */
  public abstract void set(ScopeState scope, @Nullable Object value);

  /** Unsets a scope's value. */
  public abstract void remove(ScopeState scope);
}
