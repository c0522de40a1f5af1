package dev.ambit.engine.frames;

import dev.ambit.engine.support.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** The listeners that hear of every change of scope, on the thread that changed. */
public final class ChangeListeners {
  /** Replaced whole, under the class's lock. */
  private static volatile List<Registered> listeners = List.of();

  private static volatile boolean any;

  /** Gives each registration an identity of its own. */
  private static final class Registered {
    final BiConsumer<Object, Object> listener;

    Registered(BiConsumer<Object, Object> listener) {
      this.listener = listener;
    }
  }

  private ChangeListeners() {}

  /** Adds a listener for the states of the scopes entered and left, and returns its removal. */
  public static synchronized Runnable add(BiConsumer<Object, Object> listener) {
    Registered registered = new Registered(listener);
    List<Registered> next = new ArrayList<>(listeners);
    next.add(registered);
    listeners = next;
    any = true;
    return () -> remove(registered);
  }

  private static synchronized void remove(Registered registered) {
    List<Registered> next = new ArrayList<>(listeners);
    next.remove(registered);
    listeners = next;
    any = !next.isEmpty();
  }

  /** Returns whether there is a listener. */
  public static boolean any() {
    return any;
  }

  /** Tells the listeners of a switch that the cell's thread, the calling one, has just made. */
  public static void announce(Cell cell, ScopeState entered, ScopeState left) {
    if (entered == left || cell.muted) {
      return;
    }
    cell.muted = true;
    try {
      for (Registered registered : listeners) {
        try {
          registered.listener.accept(entered, left);
        } catch (Throwable failure) {
          Log.warn("A Scope.onChange listener threw; the change of scope went ahead", failure);
        }
      }
    } finally {
      cell.muted = false;
    }
  }
}
