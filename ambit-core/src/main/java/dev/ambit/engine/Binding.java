package dev.ambit.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A variable's value in one table. The value is the user's own, or a {@link Marker}. */
final class Binding {
  private static final VarHandle VALUE =
      Fields.handle(MethodHandles.lookup(), Binding.class, "value", Object.class);

  final Key key;

  /** Not volatile, so that making a binding needs no fence; any thread uses it through VALUE. */
  private @Nullable Object value;

  /** Stands in for a value that is absent, is being made or is kept elsewhere. */
  static final class Marker {
    final @Nullable Initialisation making;

    Marker(@Nullable Initialisation making) {
      this.making = making;
    }
  }

  Binding(Key key, @Nullable Object value) {
    this.key = key;
    this.value = value;
  }

  @Nullable Object get() {
    return VALUE.getAcquire(this);
  }

  /** Reads a binding that is never written after it is made. */
  @Nullable Object constant() {
    return value;
  }

  void set(@Nullable Object next) {
    VALUE.setVolatile(this, next);
  }

  boolean replace(@Nullable Object expected, @Nullable Object next) {
    return VALUE.compareAndSet(this, expected, next);
  }
}
