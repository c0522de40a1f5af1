package dev.ambit.spring;

import dev.ambit.TaskLocal;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Adopts the application's accessors in Micrometer's global registry, whenever they are registered.
 * An adoption cannot be undone, so each key is adopted once, and looks its present accessor up.
 */
final class Accessors {
  // Guarded by the class's lock.
  private static final Map<Object, Registered> BY_KEY = new HashMap<>();

  private static volatile boolean enabled;

  /** Whichever accessor has a key now. */
  private static final class Registered {
    volatile @Nullable ThreadLocalAccessor<Object> accessor;

    @Nullable Object get() {
      ThreadLocalAccessor<Object> present = accessor;
      return present == null ? null : present.getValue();
    }

    void set(Object value) {
      ThreadLocalAccessor<Object> present = accessor;
      if (present != null) {
        present.setValue(value);
      }
    }

    void clear() {
      ThreadLocalAccessor<Object> present = accessor;
      if (present != null) {
        present.setValue();
      }
    }
  }

  private Accessors() {}

  static void enable() {
    // The registry reports its first accessors before it has an instance to ask.
    ContextRegistry registry = ContextRegistry.getInstance();
    enabled = true;
    changed(registry);
  }

  /** Hears of each registration and removal, in any registry. */
  static void changed(Object registry) {
    if (enabled && registry == ContextRegistry.getInstance()) {
      follow((ContextRegistry) registry);
    }
  }

  @SuppressWarnings("unchecked") // An accessor is given only its own values.
  private static synchronized void follow(ContextRegistry registry) {
    Map<Object, ThreadLocalAccessor<Object>> present = new HashMap<>();
    for (ThreadLocalAccessor<?> accessor : registry.getThreadLocalAccessors()) {
      if (isApplications(accessor)) {
        present.put(accessor.key(), (ThreadLocalAccessor<Object>) accessor);
      }
    }
    BY_KEY.forEach((key, registered) -> registered.accessor = present.remove(key));
    present.forEach(Accessors::adopt);
  }

  /**
   * What Spring's and Micrometer's own accessors stand for follows already. The registry makes an
   * accessor of its own class from an application's thread local or lambdas.
   */
  private static boolean isApplications(ThreadLocalAccessor<?> accessor) {
    String name = accessor.getClass().getName();
    return name.startsWith(ContextRegistry.class.getName())
        || !(name.startsWith("io.micrometer.") || name.startsWith("org.springframework."));
  }

  private static void adopt(Object key, ThreadLocalAccessor<Object> accessor) {
    Registered registered = new Registered();
    registered.accessor = accessor;
    try {
      TaskLocal.adopt(registered::get, registered::set, registered::clear);
      BY_KEY.put(key, registered);
    } catch (RuntimeException e) {
      LogFactory.getLog(Accessors.class)
          .warn(
              "The value of "
                  + accessor.getClass().getName()
                  + " will not follow tasks. Its getValue() and both its setValue methods must"
                  + " work on any thread, with or without a value.",
              e);
    }
  }
}
