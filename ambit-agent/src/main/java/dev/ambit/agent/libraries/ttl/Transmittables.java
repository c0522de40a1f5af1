package dev.ambit.agent.libraries.ttl;

import dev.ambit.agent.adoption.Adoptions;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.agent.weave.Supertypes;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** TTL's variables, and the thread locals that are registered with it. */
@InJavaBase
public final class Transmittables {
  private static final String TTL = "com.alibaba.ttl.TransmittableThreadLocal";

  /** A copier's {@code copy} method, unless it is TTL's own, which copies nothing. */
  private static final ClassValue<Optional<Method>> COPY =
      new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> copier) {
          try {
            Method copy = copier.getMethod("copy", Object.class);
            copy.setAccessible(true);
            return Optional.of(copy).filter(it -> !it.getDeclaringClass().getName().equals(TTL));
          } catch (NoSuchMethodException notPublicInOldVersions) {
            return Optional.empty();
          }
        }
      };

  private Transmittables() {}

  /** The copier is the variable itself, or one that TTL keeps for as long as it is registered. */
  public static void adopt(ThreadLocal<?> variable, Object copier) {
    WeakReference<Object> weak = new WeakReference<>(copier);
    Adoptions.adopt(
        variable, COPY.get(copier.getClass()).isEmpty() ? null : value -> copy(weak.get(), value));
  }

  private static @Nullable Object copy(@Nullable Object copier, Object value) {
    try {
      return copier == null ? value : COPY.get(copier.getClass()).get().invoke(copier, value);
    } catch (InvocationTargetException e) {
      throw new IllegalStateException("Could not copy a transmittable value", e.getCause());
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  /** A variable stays on a thread's list after the task that had its value has left. */
  public static boolean isEmpty(ThreadLocal<?> variable) {
    return variable.get() == null;
  }

  /** Stands for the copy of no value, which a copier does not expect to be asked for. */
  public static @Nullable Object nothing() {
    return null;
  }

  /**
   * TTL's wrappers erase the variables that the capturing thread has not touched. So before they
   * look, each one that the task was handed is read, which puts it on that thread's list.
   */
  public static void listValues() {
    for (ThreadLocal<?> variable : Adoptions.withValues()) {
      if (Supertypes.anyBeginsWith(variable.getClass(), TTL)) {
        Object unused = variable.get();
      }
    }
  }
}
