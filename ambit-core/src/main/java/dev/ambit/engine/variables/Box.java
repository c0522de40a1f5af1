package dev.ambit.engine.variables;

import dev.ambit.engine.support.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A variable's value in one table: the user's own, null, or a {@link Marker}.
 *
 * <p>A marker has a field to itself, which counts only while the value's is null, so that the usual
 * read need not ask what it has found. One user's value replaces another with a compare-and-set,
 * and every other change takes the lock. Reads take none.
 *
 * <p>A task's value has no markers, and one thread at a time. There that field says which draft of
 * a frame made the box.
 */
public final class Box {
  private static final VarHandle VALUE =
      Fields.handle(MethodHandles.lookup(), Box.class, "value", Object.class);
  private static final VarHandle MARKER =
      Fields.handle(MethodHandles.lookup(), Box.class, "marker", Marker.class);

  final Key key;

  // Not volatile, so that making a box needs no fence; threads use them through the handles.
  private @Nullable Object value;

  private @Nullable Marker marker;

  /** Stands in for a value that is absent, is being made or is kept elsewhere. */
  public static final class Marker {
    public final @Nullable Initialisation making;

    Marker(@Nullable Initialisation making) {
      this.making = making;
    }
  }

  public Box(Key key, @Nullable Object initial) {
    this.key = key;
    if (initial instanceof Marker standIn) {
      marker = standIn;
    } else {
      value = initial;
    }
  }

  Box(Key key, Object value, Marker draft) {
    this.key = key;
    this.value = value;
    this.marker = draft;
  }

  boolean isOf(@Nullable Marker draft) {
    return draft != null && marker == draft;
  }

  /** Writes a box of the calling task's draft. */
  void redraft(@Nullable Object next) {
    value = next;
  }

  /** Returns the user's value, or null if there is a marker in its place. */
  @Nullable Object value() {
    return VALUE.getAcquire(this);
  }

  public @Nullable Object get() {
    Object found = value();
    if (found != null) {
      return found;
    }
    Marker standIn = (Marker) MARKER.getAcquire(this);
    // A marker is written just before it comes to count.
    found = value();
    return found != null ? found : standIn;
  }

  /** Reads a box that no other thread writes. */
  public @Nullable Object constant() {
    return value;
  }

  public void set(@Nullable Object next) {
    Object old = value();
    if (old == null || !isUsers(next) || !VALUE.compareAndSet(this, old, next)) {
      write(next);
    }
  }

  synchronized boolean replace(Marker expected, @Nullable Object next) {
    boolean found = get() == expected;
    if (found) {
      write(next);
    }
    return found;
  }

  private synchronized void write(@Nullable Object next) {
    if (isUsers(next)) {
      VALUE.setRelease(this, next);
    } else {
      MARKER.setRelease(this, (Marker) next);
      VALUE.setRelease(this, (Object) null);
    }
  }

  private static boolean isUsers(@Nullable Object candidate) {
    return candidate != null && !(candidate instanceof Marker);
  }
}
