package dev.ambit.slf4j;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ConfiguratorRank;
import ch.qos.logback.classic.spi.LogbackServiceProvider;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.status.Status;
import ch.qos.logback.core.status.StatusManager;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.List;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.spi.MDCAdapter;

/**
 * Replaces Logback's MDC while Logback starts, and leaves the configuration to the next
 * configurator. It is public for {@link java.util.ServiceLoader} only.
 */
@ConfiguratorRank(ConfiguratorRank.CUSTOM_TOP_PRIORITY)
public final class LogbackInstaller extends ContextAwareBase implements Configurator {
  /** For {@link java.util.ServiceLoader}. */
  public LogbackInstaller() {}

  @Override
  public ExecutionStatus configure(LoggerContext logback) {
    try {
      // A context that the application made for itself is not the one behind org.slf4j.MDC.
      if (!(logback.getMDCAdapter() instanceof TaskMdcAdapter)
          && field(LoggerFactory.class, "PROVIDER").get(null)
              instanceof LogbackServiceProvider provider
          && provider.getLoggerFactory() == logback) {
        install(provider, logback);
      }
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      addError(
          "Ambit could not replace the MDC, which will not follow hand-offs. It needs Logback 1.5 and"
              + " SLF4J 2.0.17 or later. On the module path, add --add-opens org.slf4j/org.slf4j="
              + "dev.ambit.slf4j --add-opens ch.qos.logback.classic/ch.qos.logback.classic.spi="
              + "dev.ambit.slf4j",
          e);
    }
    return ExecutionStatus.INVOKE_NEXT_IF_ANY;
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  /**
   * SLF4J has no public way to do this but a second provider, which it warns about at each start.
   */
  private static void install(LogbackServiceProvider provider, LoggerContext logback)
      throws ReflectiveOperationException {
    Field inSlf4j = field(MDC.class, "MDC_ADAPTER");
    // If it is a use of the MDC that starts Logback, SLF4J asks the provider again afterwards.
    Field inProvider = field(LogbackServiceProvider.class, "mdcAdapter");
    MDCAdapter adapter = new TaskMdcAdapter();
    inProvider.set(provider, adapter);
    inSlf4j.set(null, adapter);

    // Logback notes a second adapter as a warning, and any warning makes it print its whole start.
    StatusManager statuses = logback.getStatusManager();
    List<Status> before = statuses.getCopyOfStatusList();
    logback.setMDCAdapter(adapter);
    statuses.clear();
    before.forEach(statuses::add);
  }
}
