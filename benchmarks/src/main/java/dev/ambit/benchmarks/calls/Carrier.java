package dev.ambit.benchmarks.calls;

import dev.ambit.benchmarks.Orders;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * One way to carry values with the current operation. Each JVM measures only one, named by a system
 * property, so calls through {@link #CHOSEN} compile to what a direct use of that library would.
 */
interface Carrier {
  /** How many values the context holds. */
  int VALUES = Integer.getInteger("values", 4);

  /**
   * The variable that {@link #read()} reads: neither the first that a search meets nor the last.
   */
  int READ = VALUES / 2;

  /** What every variable is set to. */
  Object VALUE = "value";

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

  /** Returns a task that runs in the current context. */
  default Runnable bind(Runnable task) {
    return task;
  }

  /** Adds to a Reactor chain whatever it needs for the context to follow it. */
  default <T> Mono<T> follow(Mono<T> chain) {
    return chain;
  }

  default <T> Flux<T> follow(Flux<T> chain) {
    return chain;
  }

  /** Ends the JVM if a task did not see the context's value. */
  static void requireArrival(@Nullable Object seen) {
    if (seen != VALUE && !(CHOSEN instanceof Carriers.None)) {
      System.exit(Orders.LOST);
    }
  }
}
