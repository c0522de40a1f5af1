package dev.ambit.coroutines;

import static java.util.Objects.requireNonNull;

import dev.ambit.Scope;
import dev.ambit.engine.Host;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.operations.OpenCoroutines;
import dev.ambit.engine.operations.OperationState;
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

  /** Its turn at its operation's end, or zero if there is no tie. */
  private final int number = takeNumber();

  /** Its {@code Place} on its operation's list, from when it is first listed. */
  private @Nullable Object place;

  private boolean listed;

  private int takeNumber() {
    OperationState operation = ((ScopeState) home).operation();
    return operation == null || operation.hasEnded() ? 0 : operation.coroutines().nextNumber();
  }

  /** Has the operation, if there is one, run an action at its end. It is always the same action. */
  final void closeAtEndWith(AutoCloseable action) {
    if (!listed && operation() instanceof OperationState operation) {
      if (place == null) {
        place = new OpenCoroutines.Place(action, number);
      }
      listed = operation.coroutines().list((OpenCoroutines.Place) place);
    }
  }

  /** Tells the operation that there is nothing to close. */
  final void withdraw() {
    if (listed && operation() instanceof OperationState operation) {
      listed = false;
      operation.coroutines().withdraw((OpenCoroutines.Place) requireNonNull(place));
    }
  }

  /** Holds the operation, if there is one; returns false if it is too late. */
  final boolean hold() {
    return number == 0 || OperationState.tryHold((ScopeState) home) != null;
  }

  /** Undoes a successful {@link #hold}. May end the operation, and so close this coroutine. */
  final void release() {
    if (operation() instanceof OperationState operation) {
      operation.release();
    }
  }

  /** Returns the {@code OperationState} that {@link #hold} holds, if any. */
  final @Nullable Object operation() {
    return number == 0 ? null : ((ScopeState) home).operation();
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
