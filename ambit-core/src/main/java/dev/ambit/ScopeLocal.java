package dev.ambit;

import static java.util.Objects.requireNonNull;

import dev.ambit.engine.Host;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.variables.ClosingSlot;
import dev.ambit.engine.variables.InheritedSlot;
import dev.ambit.engine.variables.Slot;
import dev.ambit.engine.variables.StrictSlot;
import dev.ambit.engine.variables.Variable;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A variable with one value for each scope, shared by all the code in that scope: the user, a
 * connection, a cache. For a value that each task pushes and pops, use {@link TaskLocal}.
 *
 * <p>The root has a value like any other scope, which the whole process shares; for a user or a
 * tenant, use {@link #strict()}. Null is a value.
 *
 * <h2>Threads</h2>
 *
 * Any thread may use any method. A write, or the making of an initial value, happens before every
 * read that sees it. The value itself is shared by the scope's threads, so it must be safe for
 * that. A read takes constant time and no lock.
 *
 * <h2>Memory</h2>
 *
 * A value is freed with its scope, even if it refers to that scope. A scope pays only for the
 * variables that are set in it. When a variable is dropped, the root's value and its first 4,096
 * other values are freed at once; any others go with their scope, or when that scope next makes
 * room.
 *
 * @param <T> the type of the value
 */
public final class ScopeLocal<T> {
  static {
    Host.link(Host.LINKAGE);
  }

  /** A {@code Variable}; the engine's package comment says why it is not declared as one. */
  private final Object variable;

  private final Object key;
  private final int hash;

  /** Creates a variable that is unset, and so reads null, in every scope until it is set there. */
  public ScopeLocal() {
    this(new Slot(null));
  }

  private ScopeLocal(Object variable) {
    this.variable = variable;
    this.key = ((Variable) variable).key();
    this.hash = Variable.hashOf(key);
  }

  /**
   * Creates a variable that makes its value on the first read in each scope, inside that scope.
   *
   * <p>If threads race, one runs the supplier and the others wait for it; other variables are not
   * blocked, and virtual threads are not pinned. If it throws, its caller gets the exception and
   * the next reader tries again. It may read other variables. If that leads back to this one, even
   * across threads, the read throws {@link IllegalStateException}. It must not wait for a task that
   * reads this variable.
   */
  public static <T> ScopeLocal<T> withInitial(Supplier<? extends T> initial) {
    return new ScopeLocal<>(new Slot(requireNonNull(initial, "initial")));
  }

  /**
   * Creates a variable like {@link #ScopeLocal()} that cannot be used in the root: there, each of
   * its methods throws {@link IllegalStateException}. Work that has lost its scope then fails, and
   * does not share a value with other such work.
   */
  public static <T> ScopeLocal<T> strict() {
    return new ScopeLocal<>(new StrictSlot(null));
  }

  /** As {@link #strict()}, for a variable that makes its value as {@link #withInitial} does. */
  public static <T> ScopeLocal<T> strict(Supplier<? extends T> initial) {
    return new ScopeLocal<>(new StrictSlot(requireNonNull(initial, "initial")));
  }

  /**
   * Creates a variable that starts, in each new scope, with the value that its creator had at that
   * moment. Later writes on either side stay on that side. Inheriting takes constant time; a write
   * copies at most a few hundred references.
   */
  public static <T> ScopeLocal<T> inheritable() {
    return new ScopeLocal<>(new InheritedSlot());
  }

  /**
   * Creates a variable that opens its value as {@link #withInitial} does, and closes it at the end
   * of the scope's {@link Operation}. A value that is {@linkplain #set set} is closed then too, and
   * so is one that was replaced or removed. So that a long operation does not grow, such a value
   * may be closed sooner, once the operation has replaced or removed 256 more; and it does not keep
   * its scope, so it is closed in the operation's if its own has been collected.
   *
   * <p>Reading or setting it outside an operation, or after its value was closed, throws {@link
   * IllegalStateException}. A checked exception from {@code open} becomes the cause of one.
   */
  public static <T extends AutoCloseable> ScopeLocal<T> closing(Callable<? extends T> open) {
    return new ScopeLocal<>(new ClosingSlot(requireNonNull(open, "open")));
  }

  /** Returns the current scope's value, or null if it has none and the variable makes none. */
  @SuppressWarnings("unchecked") // Only values of type T are stored.
  public @Nullable T get() {
    Object value = Variable.peek(key, hash);
    return (T) (value != null ? value : ((Variable) variable).get(ScopeState.current()));
  }

  /** As {@link #get()}, for any scope. */
  @SuppressWarnings("unchecked") // Only values of type T are stored.
  public @Nullable T get(Scope scope) {
    return (T) ((Variable) variable).get((ScopeState) scope.state);
  }

  /** Sets the current scope's value. */
  public void set(@Nullable T value) {
    ((Variable) variable).set(ScopeState.current(), value);
  }

  /** Unsets the current scope's value. A variable that makes its value will make another. */
  public void remove() {
    ((Variable) variable).remove(ScopeState.current());
  }
}
