package dev.ambit;

import static java.util.Objects.requireNonNull;

import dev.ambit.engine.Host;
import dev.ambit.engine.variables.InitialSlot;
import dev.ambit.engine.variables.Mirror;
import dev.ambit.engine.variables.Mirrors;
import dev.ambit.engine.variables.TaskSlot;
import dev.ambit.engine.variables.Variable;
import java.util.function.Consumer;
import java.util.function.Supplier;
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
 * read and a hand-off take constant time; the first write after a hand-off copies at most a few
 * hundred references, however many values the task has, and writing the same variable again
 * allocates nothing.
 *
 * @param <T> the type of the value
 */
public final class TaskLocal<T> {
  static {
    Host.link(Host.LINKAGE);
  }

  /** A {@code TaskSlot}; the engine's package comment says why it is not declared as one. */
  private final Object slot;

  private final Object key;
  private final int hash;

  /** Creates a variable that reads null until it is set. */
  public TaskLocal() {
    this(new TaskSlot());
  }

  private TaskLocal(Object slot) {
    this.slot = slot;
    this.key = ((TaskSlot) slot).key();
    this.hash = Variable.hashOf(key);
  }

  /**
   * Creates a variable that makes its value when a task that has none reads it. That counts as the
   * task's write, so work that it hands off afterwards has the same value. One that is made in the
   * root stays with its thread, and no new scope starts with it. If the supplier throws or returns
   * null, the next read calls it again.
   */
  public static <T> TaskLocal<T> withInitial(Supplier<? extends T> initial) {
    return new TaskLocal<>(new InitialSlot(requireNonNull(initial, "initial")));
  }

  /**
   * Makes an existing thread local follow tasks. Inside a scope it then behaves as a {@code
   * TaskLocal}, while its owner goes on calling its {@code get}, {@code set} and {@code remove}. In
   * the root nothing changes. This cannot be undone, and doing it again has no further effect.
   *
   * <p>An initial value is made as {@link #withInitial} makes one. The {@code childValue} of an
   * {@link InheritableThreadLocal} applies to a thread that is constructed in a scope, and not to a
   * task. Adopt at start-up: a value that another thread set earlier stays with that thread.
   *
   * <p>Under the agent a hand-off costs no more than before. Without it, this is {@link
   * #adopt(Supplier, Consumer, Runnable)} with the thread local's own methods.
   *
   * @return a view of the same variable, which the caller need not keep
   */
  public static <T> TaskLocal<T> adopt(ThreadLocal<T> existing) {
    requireNonNull(existing, "existing");
    Consumer<T> set = existing::set;
    return Host.INSTANCE.adopt(existing)
        ? new TaskLocal<>(new Mirror(existing::get, set, existing::remove))
        : adopt(existing::get, set, existing::remove);
  }

  /**
   * Makes per-thread state that is not a plain thread local follow tasks, as {@link
   * #adopt(ThreadLocal)} does. Its owner goes on using it directly. Call this once for each piece
   * of state, at start-up; it lasts as long as the class loader of {@code get}.
   *
   * <p>Each hand-off from a scope calls {@code get}, and each start and end of handed-off work
   * calls it again, and then {@code set} or {@code clear} if the value differs. They run on the
   * thread concerned, perhaps under a pool's lock, so they must be quick and must not block. One
   * that throws there is logged, and the value is lost. This method tries all three, puts the value
   * back, and lets what they throw pass through.
   *
   * <p>They are not called around a static initialiser, which so sees its thread's present value.
   * If {@code get} makes a new object after each {@code clear}, a scope that is created in the root
   * starts cleared, or all of a thread's scopes would share that object.
   *
   * @param get returns the calling thread's value, or null if it has none
   * @param set gives the calling thread a value, which is never null
   * @param clear leaves the calling thread without a value
   * @return a view of the same state, which the caller need not keep
   */
  public static <T> TaskLocal<T> adopt(
      Supplier<? extends @Nullable T> get, Consumer<? super T> set, Runnable clear) {
    Mirror mirror =
        new Mirror(
            requireNonNull(get, "get"), requireNonNull(set, "set"), requireNonNull(clear, "clear"));
    Mirrors.add(mirror);
    return new TaskLocal<>(mirror);
  }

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
