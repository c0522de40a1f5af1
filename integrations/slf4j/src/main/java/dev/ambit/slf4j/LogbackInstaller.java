package dev.ambit.slf4j;

import ch.qos.logback.classic.BasicConfigurator;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ConfiguratorRank;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.ServiceLoader;

/**
 * Replaces Logback's MDC while Logback starts, and leaves the configuration to the next
 * configurator. It is public for {@link ServiceLoader} only.
 *
 * <p>Every version of Logback loads this class, so it must link against all of them. What needs a
 * recent one is in {@link MdcReplacement}.
 */
@ConfiguratorRank(ConfiguratorRank.CUSTOM_TOP_PRIORITY)
public final class LogbackInstaller extends ContextAwareBase implements Configurator {
  private static final String STARTER = "/dev/ambit/spring/AmbitAutoConfiguration.class";

  /** For {@link ServiceLoader}. */
  public LogbackInstaller() {}

  @Override
  public ExecutionStatus configure(LoggerContext logback) {
    try {
      MdcReplacement.begin(logback);
    } catch (NoSuchMethodError | NoClassDefFoundError tooOld) {
      reportOldLogback();
    }
    return ExecutionStatus.INVOKE_NEXT_IF_ANY;
  }

  /**
   * What Logback 1.2 calls if it finds no configuration file. The build renames this to {@code
   * configure}, which has no result in that version. It calls only the first configurator that it
   * finds, so this one calls the one whose place it took.
   */
  public void configOld(LoggerContext logback) throws ReflectiveOperationException {
    reportOldLogback();
    Configurator displaced =
        ServiceLoader.load(Configurator.class, Configurator.class.getClassLoader()).stream()
            .filter(provider -> provider.type() != LogbackInstaller.class)
            .findFirst()
            .map(ServiceLoader.Provider::get)
            .orElseGet(BasicConfigurator::new);
    displaced.setContext(logback);
    Configurator.class.getMethod("configure", LoggerContext.class).invoke(displaced, logback);
  }

  /** The Spring Boot starter reports versions itself, and not if it is turned off. */
  private static void reportOldLogback() {
    if (LogbackInstaller.class.getResource(STARTER) == null) {
      report("It needs Logback 1.4.11 or later.");
    }
  }

  /**
   * Logging is not ready yet. Logback's own statuses will not do: Spring Boot refuses to start
   * after an error, and a warning makes Logback print its whole start.
   */
  static void report(String fix) {
    System.err.println("Ambit cannot make the MDC follow hand-offs. " + fix);
  }
}
