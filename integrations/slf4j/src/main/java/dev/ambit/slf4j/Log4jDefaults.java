package dev.ambit.slf4j;

import java.util.Collection;
import java.util.Map;
import org.apache.logging.log4j.util.PropertySource;
import org.jspecify.annotations.Nullable;

/**
 * Names {@link TaskThreadContextMap} to Log4j, unless the application names a map of its own. It is
 * public for {@link java.util.ServiceLoader} only.
 *
 * <p>It lists nothing in {@code forEach}, where Log4j 2.17 would let it override the application.
 */
public final class Log4jDefaults implements PropertySource {
  private static final int AFTER_EVERY_OTHER_SOURCE = 10_000;

  /** The map of log4j-to-slf4j. It writes to SLF4J's MDC, which is what the log then shows. */
  private static final String BRIDGE = "/org/apache/logging/slf4j/MDCContextMap.class";

  private final Map<String, String> defaults =
      Log4jDefaults.class.getResource(BRIDGE) == null
          ? Map.of("log4j2.threadContextMap", TaskThreadContextMap.class.getName())
          : Map.of();

  /** For {@link java.util.ServiceLoader}. */
  public Log4jDefaults() {}

  @Override
  public int getPriority() {
    return AFTER_EVERY_OTHER_SOURCE;
  }

  @Override
  public Collection<String> getPropertyNames() {
    return defaults.keySet();
  }

  @Override
  public boolean containsProperty(@Nullable String key) {
    return getProperty(key) != null;
  }

  @Override
  public @Nullable String getProperty(@Nullable String key) {
    return key == null ? null : defaults.get(key);
  }
}
