package dev.ambit.coroutines;

import dev.ambit.Registration;
import dev.ambit.Scope;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.support.Log;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A loop's scope listeners, and the scope that they last heard of. */
final class ScopeChanges {
  private final List<Loop.ScopeListener> listeners = new CopyOnWriteArrayList<>();

  /** Weak, so that an idle loop keeps no scope. Touched only on the loop. */
  private @Nullable WeakReference<Scope> last;

  Registration add(Loop.ScopeListener listener) {
    // The wrapper gives each registration an identity of its own.
    Loop.ScopeListener registered = (entered, left) -> listener.changed(entered, left);
    listeners.add(registered);
    return () -> listeners.remove(registered);
  }

  /** Tells the listeners, if a coroutine that is about to run is of another scope than the last. */
  void announce(Job<?> job) {
    if (listeners.isEmpty()) {
      last = null;
      return;
    }
    Scope entered = job.scope();
    Scope left = last == null ? null : last.get();
    if (entered != left) {
      last = new WeakReference<>(entered);
      tell(entered, left);
    }
  }

  private void tell(Scope entered, @Nullable Scope left) {
    // One coroutine can close another; even then, the listeners must not be able to wait.
    Cell cell = Cell.current();
    Object fiber = cell.fiber;
    Object saved = Handoff.enter(cell, null);
    cell.fiber = null;
    try {
      for (Loop.ScopeListener listener : listeners) {
        try {
          listener.changed(entered, left);
        } catch (Throwable failure) {
          Log.warn("A Loop.onScopeChange listener threw; the coroutine runs all the same", failure);
        }
      }
    } finally {
      cell.fiber = fiber;
      Handoff.exit(cell, saved);
    }
  }
}
