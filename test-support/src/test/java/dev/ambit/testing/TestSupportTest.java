package dev.ambit.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestSupportTest {
  @TempDir Path directory;

  @Test
  void findsSupportedJdksAndPrefersANamedOne() throws IOException {
    install("jvm/old", "11.0.2");
    Path listed = install("jvm/a", "17.0.1");
    install("jvm/b", "21");
    Path named = install("elsewhere", "21.0.4");

    assertThat(find(Map.of("AMBIT_JDK_21", named.toString(), "AMBIT_REQUIRE_JDKS", " 17, 21")))
        .containsExactly(new Jdk(17, listed), new Jdk(21, named));
  }

  @Test
  void namesAMissingJdk() throws IOException {
    Path wrong = install("jvm/a", "17.0.1");

    assertThatThrownBy(() -> find(Map.of("AMBIT_REQUIRE_JDKS", "17,21")))
        .hasMessageContaining("JDK 21");
    assertThatThrownBy(() -> find(Map.of("AMBIT_JDK_25", wrong.toString())))
        .hasMessageContaining("not the home of a JDK 25");
  }

  @Test
  void reportsEachForkedTestWithItsOutcome() throws Throwable {
    List<DynamicTest> tests =
        ForkedTests.runQuietly(Jvm.on(Jdk.installed().get(0)), Sample.class)
            .getChildren()
            .map(DynamicTest.class::cast)
            .toList();

    assertThat(tests).hasSize(3);
    for (DynamicTest test : tests) {
      switch (test.getDisplayName()) {
        case "Sample.passes()" -> test.getExecutable().execute();
        case "Sample.fails()" ->
            assertThatThrownBy(test.getExecutable()::execute).hasMessageContaining("on purpose");
        default -> assertThatThrownBy(test.getExecutable()::execute).hasMessageContaining("noise");
      }
    }
  }

  @Test
  void killsAJvmThatOutstaysItsTime() {
    Jvm jvm = Jvm.on(Jdk.current()).timeout(Duration.ofMillis(200));

    assertThatThrownBy(() -> jvm.run(Sample.class)).hasMessageContaining("did not end");
  }

  @Test
  void tellsReachableFromCollectable() {
    Gc.awaitCollected(new WeakReference<>(new Object()));
    assertThat(Gc.survivesCollection(new WeakReference<>(directory))).isTrue();
  }

  private List<Jdk> find(Map<String, String> environment) {
    return new JdkFinder(environment, new Properties(), List.of(directory.resolve("jvm"))).find();
  }

  private Path install(String name, String version) throws IOException {
    Path home = directory.resolve(name);
    Files.createDirectories(home.resolve("bin"));
    Files.writeString(home.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
    return home;
  }

  static class Sample {
    public static void main(String[] arguments) throws InterruptedException {
      new CountDownLatch(1).await();
    }

    @Test
    void passes() {
      System.err.println("noise");
    }

    @Test
    void fails() {
      throw new AssertionError("on purpose");
    }
  }
}
