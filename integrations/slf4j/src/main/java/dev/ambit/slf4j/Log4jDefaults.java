package dev.ambit.slf4j;

import java.util.Properties;
import org.apache.logging.log4j.util.PropertiesPropertySource;

/**
 * Names {@link TaskThreadContextMap} to Log4j, unless the application names a map of its own. It is
 * public for {@link java.util.ServiceLoader} only.
 */
public final class Log4jDefaults extends PropertiesPropertySource {
  private static final int AFTER_EVERY_OTHER_SOURCE = 10_000;

  /** For {@link java.util.ServiceLoader}. */
  public Log4jDefaults() {
    super(defaults(), AFTER_EVERY_OTHER_SOURCE);
  }

  private static Properties defaults() {
    Properties defaults = new Properties();
    defaults.setProperty("log4j2.threadContextMap", TaskThreadContextMap.class.getName());
    return defaults;
  }
}
