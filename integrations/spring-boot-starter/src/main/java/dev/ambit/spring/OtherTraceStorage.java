package dev.ambit.spring;

import dev.ambit.Scope;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Keeps the OpenTelemetry storage that an application has without the starter, which brings a
 * provider unasked. Given two providers OpenTelemetry uses neither, unless a property names one.
 *
 * <p>That is read once, at the first use of a context. So the work is done in the constructor,
 * which every Boot calls before any listener or logging, and even if the starter is turned off.
 */
final class OtherTraceStorage
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final String PROPERTY = "io.opentelemetry.context.contextStorageProvider";
  private static final String SERVICE = "io.opentelemetry.context.ContextStorageProvider";
  private static final String OURS = "dev.ambit.opentelemetry.TaskContextStorageProvider";

  OtherTraceStorage() {
    Scope.getRootScope().run(OtherTraceStorage::choose);
  }

  private static void choose() {
    if (System.getProperty(PROPERTY, "").isEmpty()) {
      List<String> others = otherProviders();
      if (others.size() == 1) {
        System.setProperty(PROPERTY, others.get(0));
      }
    }
  }

  private static List<String> otherProviders() {
    try {
      return ServiceLoader.load(Class.forName(SERVICE)).stream()
          .map(provider -> provider.type().getName())
          .filter(name -> !name.equals(OURS))
          .toList();
    } catch (ClassNotFoundException | ServiceConfigurationError absentOrForItToReport) {
      return List.of();
    }
  }

  @Override
  public void initialize(ConfigurableApplicationContext context) {}
}
