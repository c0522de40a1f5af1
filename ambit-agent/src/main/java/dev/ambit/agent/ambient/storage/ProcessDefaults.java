package dev.ambit.agent.ambient.storage;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/**
 * Begins and ends the stretches of code that see the process's zone and locale.
 *
 * <p>Such code stays in its scope, since a driver or a logger needs the scope's other values. The
 * thread only notes which scope's defaults are hidden, so a scope that the code enters has its own.
 * A method keeps one variable for this: null outside a stretch, and otherwise what to put back.
 */
@InJavaBase
public final class ProcessDefaults {
  private ProcessDefaults() {}

  /** Begins a stretch, unless the method is in one. Returns the variable's new value. */
  public static @Nullable Object begin(@Nullable Object saved) {
    ThreadCell cell = ThreadCell.mine();
    Frame frame = cell.frame;
    ScopeState outer = cell.defaultsHidden;
    if (saved != null || frame == null || frame.scope == outer) {
      return saved;
    }
    cell.defaultsHidden = frame.scope;
    return outer == null ? ScopeState.ROOT : outer;
  }

  public static @Nullable Object beginIfNull(@Nullable Object cached, @Nullable Object saved) {
    return cached == null ? begin(saved) : saved;
  }

  public static @Nullable Object beginUnless(boolean done, @Nullable Object saved) {
    return done ? saved : begin(saved);
  }

  /** Begins a stretch if a date is of one of JDBC's types, which inherit their calendar methods. */
  public static @Nullable Object beginIfJdbc(Object date) {
    for (Class<?> type = date.getClass();
        type != null && type != Date.class;
        type = type.getSuperclass()) {
      if (type.getName().startsWith("java.sql.")) {
        return begin(null);
      }
    }
    return null;
  }

  /** Ends the method's stretch, if it is in one. Returns the variable's new value. */
  public static @Nullable Object end(@Nullable Object saved) {
    if (saved != null) {
      ThreadCell.mine().defaultsHidden = saved == ScopeState.ROOT ? null : (ScopeState) saved;
    }
    return null;
  }

  // Calls of these mark the places at which the hooks call the methods above. See Marks.

  public static void markBegin() {}

  public static void markIfNull(@Nullable Object cached) {}

  public static void markUnless(boolean done) {}

  public static void markEnd() {}
}
