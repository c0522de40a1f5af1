package dev.ambit.engine.variables;

import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import org.jspecify.annotations.Nullable;

/** A variable with one value for each scope. Safe for use by any thread. */
public abstract class Variable {
  /** The value of a box that has none. */
  public static final Box.Marker UNSET = new Box.Marker(null);

  final Key key = new Key(this);

  /** Kept here and not in the root, which lives for ever, so that it goes with the variable. */
  final Box root = new Box(key, UNSET);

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
    @Nullable Box[] table = frame == null ? null : frame.scope.slots;
    Box box = table == null ? null : Boxes.first(table, key, hash);
    return box == null ? null : box.value();
  }

  /** Returns a scope's value. */
  public abstract @Nullable Object get(ScopeState scope);

  /** Sets a scope's value. */
  public abstract void set(ScopeState scope, @Nullable Object value);

  /** Unsets a scope's value. */
  public abstract void remove(ScopeState scope);
}
