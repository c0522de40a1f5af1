package dev.ambit.agent.libraries.spring;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.ScopeState;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the Spring Boot starter, if there is one, of work that a job has returned unfinished. */
@InJavaBase
public final class SpringResults {
  private static final ClassValue<Consumer<Object>> STARTER =
      new ClassValue<>() {
        @Override
        @SuppressWarnings("unchecked") // The starter's class is of this type.
        protected Consumer<Object> computeValue(Class<?> hooked) {
          Object results = SpringStarter.construct("JobResults", hooked);
          return results == null ? stage -> {} : (Consumer<Object>) results;
        }
      };

  private SpringResults() {}

  public static void returned(Object hooked, @Nullable Object result) {
    if (result instanceof CompletionStage && ScopeState.current() != ScopeState.ROOT) {
      STARTER.get(hooked.getClass()).accept(result);
    }
  }

  /**
   * Returns the latch for a scheduled run's subscriber, which counts it down as its last act when
   * it completes, fails or is cancelled. Spring gives it one only if the scheduler is to wait.
   */
  public static @Nullable CountDownLatch subscribing(
      Object subscriber, @Nullable CountDownLatch awaited) {
    if (awaited != null || ScopeState.current() == ScopeState.ROOT) {
      return awaited;
    }
    CompletableFuture<?> result = unfinished(subscriber);
    return new CountDownLatch(0) {
      @Override
      public void countDown() {
        finish(result);
      }
    };
  }

  /** Reports a result that is not a stage, and returns what to give to {@link #finish}. */
  public static CompletableFuture<?> unfinished(Object hooked) {
    CompletableFuture<Boolean> result = new CompletableFuture<>();
    returned(hooked, result);
    return result;
  }

  public static void finish(@Nullable Object unfinished) {
    if (unfinished instanceof CompletableFuture<?> result) {
      result.complete(null);
    }
  }

  /** Returns a subscriber's callback for failure, which then finishes the result. */
  public static Consumer<Throwable> onError(Object unfinished, Consumer<Throwable> callback) {
    return failure -> onComplete(unfinished, () -> callback.accept(failure)).run();
  }

  /** Returns a subscriber's callback for completion, which then finishes the result. */
  public static Runnable onComplete(Object unfinished, Runnable callback) {
    return () -> {
      try {
        callback.run();
      } finally {
        finish(unfinished);
      }
    };
  }
}
