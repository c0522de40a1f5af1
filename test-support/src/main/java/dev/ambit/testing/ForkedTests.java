package dev.ambit.testing;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.ambit.testing.ForkedTestsMain.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;

/**
 * Runs ordinary JUnit classes in one forked JVM, and reports each of their tests as a dynamic test.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicNode> underTheAgent() {
 *   return Jdk.installed().stream()
 *       .map(jdk -> ForkedTests.run(Jvm.on(jdk).withAgent(), PoolCases.class));
 * }
 * }</pre>
 *
 * <p>Give a class that only makes sense in a fork a name that Surefire does not pick up, such as
 * {@code PoolCases}. Each test may take two minutes.
 */
public final class ForkedTests {
  private ForkedTests() {}

  /** Runs the classes, and also checks that the JVM exits with 0. */
  public static DynamicContainer run(Jvm jvm, Class<?>... classes) {
    return fork(jvm, classes, Jvm.Result::requireSuccess);
  }

  /** Runs the classes, and also checks that the JVM exits with 0 and an empty standard error. */
  public static DynamicContainer runQuietly(Jvm jvm, Class<?>... classes) {
    return fork(jvm, classes, Jvm.Result::requireQuietSuccess);
  }

  private static DynamicContainer fork(Jvm jvm, Class<?>[] classes, Consumer<Jvm.Result> check) {
    try {
      Path file = Files.createTempFile("ambit-fork", ".reports");
      try {
        Stream<String> names = Arrays.stream(classes).map(Class::getName);
        String[] arguments =
            Stream.concat(Stream.of(file.toString()), names).toArray(String[]::new);
        Jvm.Result result = jvm.run(ForkedTestsMain.class, arguments);
        List<DynamicTest> tests = new ArrayList<>();
        for (String line : Files.readAllLines(file)) {
          Report report = Report.parse(line);
          tests.add(dynamicTest(report.name(), () -> replay(jvm, report)));
        }
        tests.add(dynamicTest("the JVM ends well", () -> check.accept(result)));
        return dynamicContainer(jvm.toString(), tests);
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void replay(Jvm jvm, Report report) {
    switch (report.status()) {
      case SUCCESSFUL -> {}
      case ABORTED -> Assumptions.abort(report.detail());
      case FAILED ->
          throw new AssertionError(report.name() + " on " + jvm + ": " + report.detail());
    }
  }
}
