package dev.ambit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestExecutionResult.Status;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** The forked half of {@link ForkedTests}: runs the classes and writes a line for each test. */
final class ForkedTestsMain implements TestExecutionListener {
  record Report(String name, Status status, String detail) {
    static Report parse(String line) {
      String[] parts = line.split(" ", -1);
      return new Report(
          URLDecoder.decode(parts[0], UTF_8),
          Status.valueOf(parts[1]),
          URLDecoder.decode(parts[2], UTF_8));
    }

    String toLine() {
      return URLEncoder.encode(name, UTF_8) + " " + status + " " + URLEncoder.encode(detail, UTF_8);
    }
  }

  private final PrintWriter reports;
  private volatile boolean reported;

  private ForkedTestsMain(PrintWriter reports) {
    this.reports = reports;
  }

  /** Takes the file to write, then the names of the classes. */
  public static void main(String[] arguments) throws IOException {
    try (PrintWriter reports = new PrintWriter(arguments[0], UTF_8)) {
      ForkedTestsMain listener = new ForkedTestsMain(reports);
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(
                      Arrays.stream(arguments)
                          .skip(1)
                          .map(DiscoverySelectors::selectClass)
                          .toList())
                  .configurationParameter("junit.jupiter.execution.timeout.default", "2 m")
                  .build(),
              listener);
      if (!listener.reported) {
        listener.write(new Report("discovery", Status.FAILED, "The classes hold no tests."));
      }
    }
    System.exit(0); // A failed test may have left threads running.
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    write(new Report(nameOf(test), Status.ABORTED, reason));
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest() || result.getStatus() != Status.SUCCESSFUL) {
      StringWriter trace = new StringWriter();
      result.getThrowable().ifPresent(failure -> failure.printStackTrace(new PrintWriter(trace)));
      write(new Report(nameOf(test), result.getStatus(), trace.toString()));
    }
  }

  private void write(Report report) {
    reported = true;
    reports.println(report.toLine());
    reports.flush();
  }

  private static String nameOf(TestIdentifier test) {
    String shown = test.getDisplayName();
    if (test.getSource().orElse(null) instanceof MethodSource source) {
      String method = source.getMethodName();
      String type = source.getJavaClass().getSimpleName();
      return type + "." + (shown.startsWith(method) ? shown : method + " " + shown);
    }
    return shown;
  }
}
