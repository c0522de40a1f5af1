package dev.ambit.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.ambit.Scope;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other versions of JUnit, which {@code -DjunitVersions} fetches. Platform 1.x is JUnit 5.x. */
@EnabledIfSystemProperty(named = "junitVersions", matches = ".*")
class VersionsTest {
  @Scoped
  static class Sample {
    private final Scope own = Scope.getCurrent();

    @RepeatedTest(2)
    void isIsolated() {
      assertSame(own, Scope.getCurrent());
      assertNull(System.setProperty("sample", "set"));
    }

    @TestFactory
    DynamicNode isLazy() {
      return dynamicContainer(
          "container",
          Stream.of("test")
              .peek(name -> assertSame(own, Scope.getCurrent()))
              .map(name -> dynamicTest(name, () -> {})));
    }
  }

  private static Jvm.Result run(String platform, boolean autoDetect) {
    Path console =
        Jvm.projectRoot()
            .resolve("integrations/junit/target/dependency")
            .resolve("junit-platform-console-standalone-" + platform + ".jar");
    return Jvm.on(Jdk.current())
        .withAgent()
        .options("-D" + Launch.AUTO_DETECTION + "=" + autoDetect)
        .classPath(
            List.of(
                console,
                Jvm.locationOf(Scope.class),
                Jvm.locationOf(Scoped.class),
                Jvm.locationOf(Sample.class)))
        .launch(
            Stream.of(
                    "org.junit.platform.console.ConsoleLauncher",
                    "execute",
                    "--details=summary",
                    "--select-class=" + Sample.class.getName())
                .filter(word -> !word.equals("execute") || !platform.startsWith("1.9."))
                .toArray(String[]::new));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.9.3", "1.10.3", "1.11.4"})
  void anOlderOneGetsOneMessageThatNamesTheLowest(String platform) {
    for (boolean autoDetect : new boolean[] {false, true}) {
      Jvm.Result result = run(platform, autoDetect);
      assertThat(result.exit()).isNotZero();
      assertThat(result.out() + result.err())
          .containsOnlyOnce("needs JUnit 5.12 or later")
          .doesNotContain("NoClassDefFoundError", "NoSuchMethodError");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.12.2", "1.13.4", "1.14.4", "6.0.3"})
  void aLaterOneWorks(String platform) {
    assertThat(run(platform, false).requireSuccess().out()).contains(" 3 tests successful");
  }
}
