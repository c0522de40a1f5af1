package dev.ambit.conformance.harness;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A way of carrying an operation's identity: Ambit, or one of its peers.
 *
 * <p>An implementation is public, and does any JVM-wide set-up in a public constructor without
 * parameters. The {@code wrap} methods are for what its documentation tells users to wrap by hand.
 */
public interface Subject {
  /** Starts an operation that is unrelated to the caller's. Each name is used once in a JVM. */
  Actor start(String name);

  /** Returns the name of the operation that the calling code is in, or null for none. */
  @Nullable String whoAmI();

  default ExecutorService wrap(ExecutorService executor) {
    return executor;
  }

  default ScheduledExecutorService wrap(ScheduledExecutorService scheduler) {
    return scheduler;
  }

  /** Called inside the operation that is about to hand the task off. */
  default Runnable wrap(Runnable task) {
    return task;
  }

  /** As {@link #wrap(Runnable)}, for a function that a future or an operator will call. */
  default <T, R> Function<T, R> wrapFunction(Function<T, R> function) {
    return function;
  }

  /** One operation. */
  interface Actor {
    /** Runs code as this operation, on the calling thread, and then restores what was current. */
    void run(Body body) throws Exception;

    /** Returns the object that must be collectable when the operation's work is done. */
    Object identity();

    /** Says that the owner is done. */
    default void close() {}

    /** Returns whether the operation has an end, which waits for its work. */
    default boolean hasEnd() {
      return false;
    }

    /** Returns a stage that completes at the end. */
    default CompletionStage<?> whenEnded() {
      return CompletableFuture.completedStage(null);
    }
  }
}
