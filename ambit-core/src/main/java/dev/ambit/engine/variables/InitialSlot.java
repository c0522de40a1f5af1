package dev.ambit.engine.variables;

import dev.ambit.engine.frames.Cell;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A task's variable that makes its value on first use. */
public final class InitialSlot extends TaskSlot {
  private final Supplier<?> initial;

  /** Kept apart from the root's other values, so that a thread's scopes do not all share one. */
  @SuppressWarnings("ThreadLocalUsage") // The variable is itself a kind of thread local.
  private final ThreadLocal<@Nullable Object> madeInRoot = new ThreadLocal<>();

  public InitialSlot(Supplier<?> initial) {
    this.initial = initial;
  }

  @Override
  public @Nullable Object get() {
    Object value = super.get();
    if (value != null) {
      return value;
    }
    if (!isRoot(Cell.current().frame)) {
      value = initial.get();
      super.set(value);
    } else if ((value = madeInRoot.get()) == null) {
      value = initial.get();
      madeInRoot.set(value);
    }
    return value;
  }

  @Override
  public void set(@Nullable Object value) {
    super.set(value);
    if (isRoot(Cell.current().frame)) {
      madeInRoot.remove();
    }
  }
}
