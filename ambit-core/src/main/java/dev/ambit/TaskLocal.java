package dev.ambit;

import dev.ambit.engine.Host;
import dev.ambit.engine.TaskSlot;
import dev.ambit.engine.Variable;
import org.jspecify.annotations.Nullable;

/**
 * A variable with one value for each task, copied at each hand-off: a log tag, the current span.
 * For a value that the whole operation shares, use {@link ScopeLocal}.
 *
 * <p>Inside a scope, work that is handed off starts with the values of that moment, and later
 * writes on either side stay on that side. A new scope keeps its creator's values as its starting
 * values. Code that enters a scope from outside starts from those, and gets its own back when it
 * leaves.
 *
 * <p>In the root this is a plain {@link ThreadLocal}: values are neither captured nor undone.
 *
 * <p>Any thread may use any method. Only the reference is copied, so values should be immutable. A
 * read and a hand-off take constant time; a write copies at most a few hundred references, however
 * many values the task has.
 *
 * @param <T> the type of the value
 */
public final class TaskLocal<T> {
  static {
    Host.link(Host.LINKAGE);
  }

  /** A {@code TaskSlot}; the engine's package comment says why it is not declared as one. */
  private final Object slot = new TaskSlot();

  private final Object key = ((TaskSlot) slot).key();
  private final int hash = Variable.hashOf(key);

  /** Creates a variable that reads null until it is set. */
  public TaskLocal() {}

  /** Returns the calling task's value, or null if it has none. */
  @SuppressWarnings("unchecked") // Only values of type T are stored.
  public @Nullable T get() {
    Object value = TaskSlot.peek(key, hash);
    return (T) (value != null ? value : ((TaskSlot) slot).get());
  }

  /** Sets the calling task's value. Setting null is the same as {@link #remove()}. */
  public void set(@Nullable T value) {
    ((TaskSlot) slot).set(value);
  }

  /** Unsets the calling task's value. */
  public void remove() {
    set(null);
  }
}
