package dev.ambit.spring;

import dev.ambit.Scope;
import dev.ambit.TaskLocal;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NamedInheritableThreadLocal;
import org.springframework.core.NamedThreadLocal;
import org.springframework.util.ClassUtils;

/**
 * Gives the agent what to store in place of each {@link ThreadLocal} of a holder class, as that
 * class is initialised. The holders have no way of their own to replace their storage. Each
 * replacement must be of the same class as the original, and in the root it behaves as that does.
 */
final class Holders implements BiFunction<Class<?>, ThreadLocal<?>, ThreadLocal<?>> {
  @Override
  public ThreadLocal<?> apply(Class<?> holder, ThreadLocal<?> original) {
    if (holder.getName().startsWith("io.micrometer.")) {
      return new Plain();
    }
    if (holder.getName().startsWith("org.springframework.security.")) {
      // Before it had deferred contexts, Spring Security stored another type.
      return ClassUtils.hasMethod(holder, "getDeferredContext")
          ? TaskSecurityContexts.storageFor(holder, original)
          : original;
    }
    boolean request = holder.getSimpleName().equals("RequestContextHolder");
    TaskHolder values = request ? new TaskHolder.Requests() : new TaskHolder.Locales();
    if (original instanceof InheritableThreadLocal) {
      return new Inheritable(original.toString(), values);
    }
    // A request that is set in the root has no lease, so no new scope may start with it.
    return new Named(original.toString(), values, /* rootStaysOnThread= */ request);
  }

  private static boolean inRoot() {
    return Scope.getCurrent() == Scope.getRootScope();
  }

  private static final class Plain extends ThreadLocal<@Nullable Object> {
    private final TaskLocal<Object> values = new TaskLocal<>();

    @Override
    public @Nullable Object get() {
      return values.get();
    }

    @Override
    public void set(@Nullable Object value) {
      values.set(value);
    }

    @Override
    public void remove() {
      values.remove();
    }
  }

  @SuppressWarnings("NullAway") // Spring declares that its thread locals hold no nulls.
  private static final class Named extends NamedThreadLocal<Object> {
    private final TaskHolder values;
    private final boolean rootStaysOnThread;

    Named(String name, TaskHolder values, boolean rootStaysOnThread) {
      super(name);
      this.values = values;
      this.rootStaysOnThread = rootStaysOnThread;
    }

    @Override
    public @Nullable Object get() {
      return rootStaysOnThread && inRoot() ? super.get() : values.get();
    }

    @Override
    public void set(@Nullable Object value) {
      if (rootStaysOnThread && inRoot()) {
        super.set(value);
      } else {
        values.set(value);
      }
    }

    @Override
    public void remove() {
      set(null);
    }
  }

  @SuppressWarnings("NullAway") // Spring declares that its thread locals hold no nulls.
  private static final class Inheritable extends NamedInheritableThreadLocal<Object> {
    private final TaskHolder values;

    Inheritable(String name, TaskHolder values) {
      super(name);
      this.values = values;
    }

    @Override
    public @Nullable Object get() {
      return inRoot() ? super.get() : values.get();
    }

    @Override
    public void set(@Nullable Object value) {
      if (inRoot()) {
        super.set(value);
      } else {
        values.set(value);
      }
    }

    @Override
    public void remove() {
      if (inRoot()) {
        super.remove();
      } else {
        values.set(null);
      }
    }
  }
}
