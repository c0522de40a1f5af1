package dev.ambit.junit;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs sample classes in this JVM, and keeps what happened. */
final class Launch implements TestExecutionListener {
  static final String AUTO_DETECTION = "junit.jupiter.extensions.autodetection.enabled";

  final List<String> passed = new CopyOnWriteArrayList<>();
  final List<Throwable> failures = new CopyOnWriteArrayList<>();
  final List<String> reports = new CopyOnWriteArrayList<>();

  static Launch of(Map<String, String> settings, Class<?>... classes) {
    Launch launch = new Launch();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(Stream.of(classes).map(DiscoverySelectors::selectClass).toList())
                .configurationParameters(settings)
                .build(),
            launch);
    return launch;
  }

  static Map<String, String> parallel(int threads, String executor, boolean autoDetect) {
    String prefix = "junit.jupiter.execution.parallel.";
    return Map.of(
        prefix + "enabled",
        "true",
        prefix + "mode.default",
        "concurrent",
        prefix + "config.strategy",
        "fixed",
        prefix + "config.fixed.parallelism",
        String.valueOf(threads),
        prefix + "config.executor-service",
        executor,
        AUTO_DETECTION,
        String.valueOf(autoDetect));
  }

  void requirePassed(int count) {
    if (!failures.isEmpty() || passed.size() != count) {
      AssertionError error = new AssertionError(passed.size() + " of " + count + " passed");
      failures.stream().limit(5).forEach(error::addSuppressed);
      throw error;
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    result.getThrowable().ifPresent(failures::add);
    if (test.isTest() && result.getThrowable().isEmpty()) {
      passed.add(test.getDisplayName());
    }
  }

  @Override
  public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
    reports.add(test.getDisplayName() + " " + entry.getKeyValuePairs());
  }
}
