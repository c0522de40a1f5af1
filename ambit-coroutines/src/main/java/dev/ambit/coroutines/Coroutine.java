package dev.ambit.coroutines;

import dev.ambit.Scope;
import dev.ambit.engine.Cell;
import dev.ambit.engine.Frame;
import dev.ambit.engine.Host;
import dev.ambit.engine.OperationState;
import dev.ambit.engine.ScopeState;
import org.jspecify.annotations.Nullable;

/**
 * What generators and fibers share: a scope for life, and the tie to that scope's operation.
 *
 * <p>A coroutine holds its operation only while it runs, and the operation closes it at its end.
 * The hold is also what keeps the two apart: code that has it knows that the end has not begun, and
 * code that fails to get it leaves the coroutine to the end. One that was created after the end has
 * no tie, and simply runs.
 */
abstract class Coroutine {
  static {
    Host.link(Host.LINKAGE);
  }

  /** A {@code ScopeState}; the engine's package comment says why it is not declared as one. */
  private final Object home = ScopeState.current();

  /** Its place on its operation's list. Null if there is no tie. Set once, at construction. */
  private @Nullable Object place;

  /** Has the operation, if there is one, run an action at its end. */
  final void closeAtEndWith(AutoCloseable action) {
    OperationState operation = ((ScopeState) home).operation();
    if (operation != null) {
      place = operation.closeCoroutineAtEnd(action);
    }
  }

  /** Tells the operation that there is nothing left to close. */
  final void withdraw() {
    if (place != null && operation() instanceof OperationState operation) {
      operation.withdrawCoroutine(place);
    }
  }

  /** Holds the operation, if there is one; returns false if it is too late. */
  final boolean hold() {
    return place == null || OperationState.tryHold((ScopeState) home) != null;
  }

  /** Undoes a successful {@link #hold}. May end the operation, and so close this coroutine. */
  final void release() {
    if (operation() instanceof OperationState operation) {
      operation.release();
    }
  }

  /** Returns the {@code OperationState} that {@link #hold} holds, if any. */
  final @Nullable Object operation() {
    return place == null ? null : ((ScopeState) home).operation();
  }

  final IllegalStateException closedByEnd(String kind) {
    return new IllegalStateException(
        "This "
            + kind
            + " was closed, unfinished, at the end of its "
            + ((ScopeState) home).operation()
            + ". Finish it before the operation is closed, or keep the operation open for it with"
            + " Operation.holdUntil(stage).");
  }

  final Scope scope() {
    Cell cell = Cell.current();
    Frame outer = cell.frame;
    // Only the core can name a scope's facade. No user code runs, so listeners need not hear.
    cell.frame = (ScopeState) home;
    try {
      return Scope.getCurrent();
    } finally {
      cell.frame = outer;
    }
  }
}
