package dev.ambit.benchmarks;

import org.jspecify.annotations.Nullable;

/**
 * One way to carry values with the current operation. Each JVM measures only one, named by a system
 * property, so calls through {@link #CHOSEN} compile to what a direct use of that library would.
 */
public interface Carrier {
  /** How many values the context holds. */
  int VALUES = Integer.getInteger("values", 4);

  /**
   * The variable that {@link #read()} reads: neither the first that a search meets nor the last.
   */
  int READ = VALUES / 2;

  Carrier CHOSEN = Carriers.named(System.getProperty("carrier", "None"));

  /**
   * Makes a new context current on this thread, with every variable set, and returns the undoing.
   */
  Runnable install(Object value);

  /** Reads one variable. */
  @Nullable Object read();

  /** Runs a task in a new context, with every variable set, in the cheapest way that there is. */
  default void runInNew(Object value, Runnable task) {
    Runnable undo = install(value);
    try {
      task.run();
    } finally {
      undo.run();
    }
  }

  /**
   * Runs a request's handler with every variable set. Ambit's filter has already made the scope.
   */
  default void runRequest(Object value, Runnable handler) {
    runInNew(value, handler);
  }

  /** Sets up a context for {@link #bind}, and returns the undoing. */
  default Runnable prepareBinding(Object value) {
    return install(value);
  }

  /** Returns a task that runs in the prepared context. */
  default Runnable bind(Runnable task) {
    return task;
  }
}
