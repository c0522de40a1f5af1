package dev.ambit.engine.frames;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The frame of code that was put in its scope on purpose, by {@code enter}, {@code run} or {@code
 * bind}, and did not just inherit it from a hand-off. The agent never takes such code out of it.
 *
 * <p>Keeping the open entry in the frame rather than on the thread makes it travel with a suspended
 * generator, and vanish when a task that forgot to close it ends. Hand-offs capture {@link #plain},
 * so other tasks can neither close the entry nor keep the scope that it returns to.
 */
public final class EnteredFrame extends TaskFrame {
  /** The entry of {@code run} and {@code bind}, which no one can close. */
  private static final Object CHOSEN = new Object();

  final @Nullable Frame plain;
  final Object entry;

  EnteredFrame(@Nullable Frame plain, Object entry) {
    super(scopeOf(plain), valuesOf(plain));
    this.plain = plain;
    this.entry = entry;
  }

  private EnteredFrame(Frame current) {
    super(current.scope, current.values);
    this.plain = new WeakFrame(Objects.requireNonNull(captured(current)));
    this.entry = current;
  }

  /**
   * Until {@link #stopLending}, makes what a cell's thread hands off keep its scope only weakly.
   */
  public static void lendWeakly(Cell cell) {
    Frame current = cell.frame;
    if (current != null && current.scope != ScopeState.ROOT && !isLent(current)) {
      cell.frame = new EnteredFrame(current);
    }
  }

  /** Does nothing unless the thread is lending its scope. */
  public static void stopLending(Cell cell) {
    if (cell.frame instanceof EnteredFrame lent && lent.entry instanceof Frame before) {
      cell.frame = before;
    }
  }

  private static boolean isLent(Frame frame) {
    return frame instanceof EnteredFrame entered && entered.entry instanceof Frame;
  }

  /** Returns the frame in which to run a cell's code in a scope that it has chosen. */
  public static @Nullable Frame chosen(ScopeState scope, Cell cell) {
    Frame plain = scope.frameFor(cell);
    return scope == ScopeState.ROOT ? plain : new EnteredFrame(plain, CHOSEN);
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
