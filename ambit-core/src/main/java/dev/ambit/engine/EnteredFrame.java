package dev.ambit.engine;

import org.jspecify.annotations.Nullable;

/**
 * The frame of code that is inside {@code Scope.enter()}.
 *
 * <p>Keeping the open entry in the frame rather than on the thread makes it travel with a suspended
 * generator, and vanish when a task that forgot to close it ends. Hand-offs capture {@link #plain},
 * so other tasks can neither close the entry nor keep the scope that it returns to.
 */
public final class EnteredFrame extends Frame {
  final @Nullable Frame plain;
  final Object entry;

  EnteredFrame(@Nullable Frame plain, Object entry) {
    super(scopeOf(plain), valuesOf(plain));
    this.plain = plain;
    this.entry = entry;
  }

  /** Enters a scope on behalf of an entry, and returns the frame to give to {@link #close}. */
  public static @Nullable Frame open(ScopeState scope, Object entry) {
    Cell cell = Cell.current();
    Frame outer = cell.frame;
    cell.switchTo(new EnteredFrame(scope.frameFor(cell), entry));
    return outer;
  }

  /** Leaves an entry, or returns false and changes nothing if it is not the innermost one here. */
  public static boolean close(Object entry, @Nullable Frame outer) {
    Cell cell = Cell.current();
    if (!(cell.frame instanceof EnteredFrame inner) || inner.entry != entry) {
      return false;
    }
    boolean keepValues = inner.scope == scopeOf(outer) && inner.values != valuesOf(outer);
    cell.switchTo(keepValues ? withValues(outer, inner.values) : outer);
    return true;
  }
}
