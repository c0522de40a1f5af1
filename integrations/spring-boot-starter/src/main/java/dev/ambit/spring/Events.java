package dev.ambit.spring;

import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives the agent what to tell of the calls that it reports in one of Spring's classes. The
 * listener gets each call's receiver and first argument.
 */
final class Events implements Function<Class<?>, BiConsumer<Object, @Nullable Object>> {
  @Override
  public BiConsumer<Object, @Nullable Object> apply(Class<?> hooked) {
    if (hooked.getName().startsWith("org.springframework.kafka.")) {
      return (consumer, records) -> Jobs.attempting();
    }
    if (isContextRegistry(hooked)) {
      return (registry, accessor) -> Accessors.changed(registry);
    }
    return new TaskSecurityContexts.Changes();
  }

  private static boolean isContextRegistry(@Nullable Class<?> type) {
    return type != null
        && (type.getName().equals("io.micrometer.context.ContextRegistry")
            || isContextRegistry(type.getSuperclass()));
  }
}
