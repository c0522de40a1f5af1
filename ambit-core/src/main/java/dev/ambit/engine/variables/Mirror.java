package dev.ambit.engine.variables;

import dev.ambit.engine.support.Log;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** State that someone else keeps for each thread, seen through its accessors. */
public final class Mirror extends TaskSlot {
  private final Supplier<?> getter;
  private final Consumer<Object> setter;
  private final Runnable clearer;

  @SuppressWarnings("unchecked") // The setter is given only the variable's own type.
  public Mirror(Supplier<?> getter, Consumer<?> setter, Runnable clearer) {
    this.getter = getter;
    this.setter = (Consumer<Object>) setter;
    this.clearer = clearer;
  }

  @Override
  public @Nullable Object get() {
    return getter.get();
  }

  @Override
  public void set(@Nullable Object value) {
    if (value == null) {
      clearer.run();
    } else {
      setter.accept(value);
    }
  }

  /** Returns whether a read after each clearing makes a new object. The state is put back. */
  boolean makesValues() {
    Object present = get();
    set(null);
    Object first = get();
    set(null);
    boolean makes = first != get();
    set(present);
    return makes;
  }

  /** Returns a class of the accessors' own, which lives as long as they can be of use. */
  Class<?> anchor() {
    return getter.getClass();
  }

  /** As {@link #get}, for the middle of a hand-off, where nothing may be thrown. */
  @Nullable Object read() {
    try {
      return get();
    } catch (Throwable failure) {
      Log.warn("The getter that was given to TaskLocal.adopt threw; its value is lost", failure);
      return null;
    }
  }

  /** As {@link #set}, likewise. A value that cannot be set must not leave another in its place. */
  void write(@Nullable Object value) {
    try {
      if (value != read()) {
        set(value);
      }
    } catch (Throwable failure) {
      Log.warn("An accessor that was given to TaskLocal.adopt threw", failure);
      if (value != null) {
        write(null);
      }
    }
  }
}
