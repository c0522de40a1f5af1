package dev.ambit.engine.variables;

import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.operations.Services;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A variable whose values are opened on first use and closed at their operation's end. */
public final class ClosingSlot extends Slot {
  public ClosingSlot(Callable<? extends AutoCloseable> open) {
    super(() -> open(open));
  }

  private static @Nullable Object open(Callable<?> open) {
    try {
      return open.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new IllegalStateException("Could not open a closing ScopeLocal's value: " + e, e);
    }
  }

  @Override
  @Nullable Object make(ScopeState scope, Supplier<?> supplier) {
    OperationState operation = hold(scope);
    try {
      Object value = supplier.get();
      adopt(operation, scope, value);
      return value;
    } finally {
      operation.release();
    }
  }

  @Override
  public void set(ScopeState scope, @Nullable Object value) {
    OperationState operation = hold(scope);
    try {
      boolean replaces = find(scope) != null;
      super.set(scope, value);
      adopt(operation, scope, value);
      if (replaces) {
        operation.services().displaced(operation, place(scope));
      }
    } finally {
      operation.release();
    }
  }

  @Override
  public void remove(ScopeState scope) {
    Box place = find(scope);
    boolean displaces = place != null && place.value() != null;
    super.remove(scope);
    OperationState operation = displaces ? OperationState.tryHold(scope) : null;
    if (operation != null) {
      try {
        operation.services().displaced(operation, place(scope));
      } finally {
        operation.release();
      }
    }
  }

  private static OperationState hold(ScopeState scope) {
    OperationState operation = scope.operation();
    if (operation == null) {
      throw new IllegalStateException(
          "A closing ScopeLocal was used outside any operation, where nothing would close its"
              + " value. Run this code in the scope of Operation.start(name), and use holdUntil for"
              + " work that outlives it.");
    }
    operation.holdOrThrow();
    return operation;
  }

  private void adopt(OperationState operation, ScopeState scope, @Nullable Object value) {
    if (value instanceof AutoCloseable resource) {
      operation.services().open(operation, new Services.Service(resource, scope, place(scope)));
    }
  }

  private Box place(ScopeState scope) {
    return Objects.requireNonNull(find(scope));
  }
}
