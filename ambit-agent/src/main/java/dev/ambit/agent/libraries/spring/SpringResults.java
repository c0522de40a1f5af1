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
    CompletableFuture<Boolean> finished = new CompletableFuture<>();
    returned(subscriber, finished);
    return new CountDownLatch(0) {
      @Override
      public void countDown() {
        finished.complete(true);
      }
    };
  }
}
