package dev.ambit.slf4j;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LogbackServiceProvider;
import ch.qos.logback.core.status.Status;
import ch.qos.logback.core.status.StatusManager;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.List;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Puts a {@link TaskMdcAdapter} wherever SLF4J and Logback keep theirs. SLF4J has no public way to
 * do this but a second provider, which it warns about at each start.
 *
 * <p>A recent Logback makes its adapter before it calls its configurators, so that is replaced at
 * once. An earlier one makes it afterwards, as the last step of its start. There the replacement
 * waits for SLF4J's next call to its provider, which comes before any code can reach the adapter.
 */
final class MdcReplacement {
  private MdcReplacement() {}

  static void begin(LoggerContext logback) {
    MDCAdapter present = logback.getMDCAdapter();
    if (present instanceof TaskMdcAdapter) {
      return;
    }
    try {
      Field bound = field(LoggerFactory.class, "PROVIDER");
      // A context that the application made for itself is not the one behind org.slf4j.MDC.
      if (bound.get(null) instanceof LogbackServiceProvider provider
          && provider.getLoggerFactory() == logback) {
        if (present == null) {
          bound.set(null, new AfterTheStart(provider, bound));
        } else {
          setQuietly(logback, replaceInSlf4j(provider));
        }
      }
    } catch (ReflectiveOperationException | InaccessibleObjectException failure) {
      report(failure);
    }
  }

  private static MDCAdapter replaceInSlf4j(LogbackServiceProvider provider)
      throws ReflectiveOperationException {
    MDCAdapter adapter = new TaskMdcAdapter();
    field(LogbackServiceProvider.class, "mdcAdapter").set(provider, adapter);
    try {
      field(MDC.class, "MDC_ADAPTER").set(null, adapter);
    } catch (NoSuchFieldException before2017) {
      // Until 2.0.17, SLF4J asks the provider at the MDC's first use, and not before.
    }
    return adapter;
  }

  /**
   * Logback notes a second adapter as a warning, and any warning makes it print its whole start.
   */
  private static void setQuietly(LoggerContext logback, MDCAdapter adapter) {
    StatusManager statuses = logback.getStatusManager();
    List<Status> before = statuses.getCopyOfStatusList();
    logback.setMDCAdapter(adapter);
    statuses.clear();
    before.forEach(statuses::add);
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static void report(Exception failure) {
    LogbackInstaller.report(
        "On the module path it needs Logback 1.5.18 or later, and --add-opens"
            + " org.slf4j/org.slf4j=dev.ambit.slf4j --add-opens"
            + " ch.qos.logback.classic/ch.qos.logback.classic.spi=dev.ambit.slf4j. The cause is "
            + failure);
  }

  /** Stands in for Logback's provider until its first use after the start. */
  private record AfterTheStart(LogbackServiceProvider provider, Field bound)
      implements SLF4JServiceProvider {
    private synchronized SLF4JServiceProvider replaced() {
      try {
        if (provider.getMDCAdapter() != null && bound.get(null) == this) {
          try {
            // The setter of these versions refuses a second adapter.
            Field inContext = field(LoggerContext.class, "mdcAdapter");
            inContext.set(provider.getLoggerFactory(), replaceInSlf4j(provider));
          } finally {
            bound.set(null, provider);
          }
        }
      } catch (ReflectiveOperationException | InaccessibleObjectException failure) {
        report(failure);
      }
      return provider;
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
      return replaced().getLoggerFactory();
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
      return replaced().getMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
      return replaced().getMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
      return replaced().getRequestedApiVersion();
    }

    @Override
    public void initialize() {
      provider.initialize();
    }
  }
}
