package dev.ambit.agent.libraries.spring;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Calls Ambit's Spring Boot starter from Spring's classes, if their loader can see it. Without it
 * nothing here has any effect. The two sides share only class names and the JDK's interfaces.
 */
@InJavaBase
public final class SpringStarter {
  private static final String PACKAGE = "dev.ambit.spring.";

  /** Since Spring 6.2 the first of these wraps the others. */
  private static final List<String> SCHEDULED_TASKS =
      List.of(
          "org.springframework.scheduling.config.Task$OutcomeTrackingRunnable",
          "org.springframework.scheduling.support.ScheduledMethodRunnable",
          "org.springframework.scheduling.annotation.ScheduledAnnotationReactiveSupport$SubscribingRunnable");

  private static final ClassValue<BiConsumer<Object, @Nullable Object>> LISTENERS =
      new ClassValue<>() {
        @Override
        @SuppressWarnings("unchecked") // The starter's class is of this type.
        protected BiConsumer<Object, @Nullable Object> computeValue(Class<?> hooked) {
          Object events = construct("Events", hooked);
          return events == null
              ? (receiver, argument) -> {}
              : ((Function<Class<?>, BiConsumer<Object, @Nullable Object>>) events).apply(hooked);
        }
      };

  private static final ClassValue<Optional<Object>> JOBS =
      new ClassValue<>() {
        @Override
        protected Optional<Object> computeValue(Class<?> hooked) {
          return Optional.ofNullable(construct("Jobs", hooked));
        }
      };

  private record Job(@Nullable Object saved, Runnable close) {}

  private SpringStarter() {}

  /**
   * Returns what the calling class should keep in place of a thread local that it has just made.
   */
  @SuppressWarnings("unchecked") // The starter's class is of this type.
  public static Object storage(Object original) {
    Class<?> holder =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    Object holders = construct("Holders", holder);
    return holders == null
        ? original
        : ((BiFunction<Class<?>, Object, Object>) holders).apply(holder, original);
  }

  /** Tells the starter of a call, given its receiver and its first argument. */
  public static void report(Object hooked, @Nullable Object argument) {
    LISTENERS.get(hooked.getClass()).accept(hooked, argument);
  }

  /** As {@link #beginJob}, if the task is one that the application registered for scheduling. */
  public static @Nullable Object beginIfScheduled(Object hooked, Object task) {
    return SCHEDULED_TASKS.contains(task.getClass().getName()) ? beginJob(hooked, task) : null;
  }

  /**
   * Enters a new operation for a job, unless it is in a scope already. Pair with {@link #endJob}.
   */
  public static @Nullable Object beginJob(Object hooked, Object job) {
    return ScopeState.current() == ScopeState.ROOT ? beginDelivery(hooked, job) : null;
  }

  /**
   * As {@link #beginJob}, from any scope: a broker in the same JVM may deliver on the sender's
   * thread. A null job stands for a poll that found nothing.
   */
  @SuppressWarnings("unchecked") // The starter's class is of this type.
  public static @Nullable Object beginDelivery(Object hooked, @Nullable Object job) {
    Object jobs = JOBS.get(hooked.getClass()).orElse(null);
    if (jobs == null || job == null) {
      return null;
    }
    Object saved = Handoff.enterRoot();
    Runnable close = null;
    try {
      close = ((Function<Object, @Nullable Runnable>) jobs).apply(job);
      return close == null ? null : new Job(saved, close);
    } finally {
      if (close == null) {
        Handoff.exit(saved);
      }
    }
  }

  public static void endJob(@Nullable Object begun) {
    if (begun instanceof Job job) {
      Handoff.exit(job.saved);
      job.close.run();
    }
  }

  /** Returns an object of one of the starter's classes, or null if there is no starter. */
  static @Nullable Object construct(String name, Class<?> neighbour) {
    try {
      Constructor<?> constructor =
          Class.forName(PACKAGE + name, true, neighbour.getClassLoader()).getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ClassNotFoundException noStarter) {
      return null;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Use the same version of Ambit's agent and Spring Boot starter", e);
    }
  }
}
