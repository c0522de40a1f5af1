package dev.ambit.conformance.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import example.app.Main;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the deployment tests share: the example application, and what it must print. */
abstract class Deployment {
  @TempDir Path directory;
  Path app;

  @BeforeEach
  final void packTheApplication() throws IOException {
    Path classes = Archives.copyPackage(Main.class, directory.resolve("classes"));
    app = Archives.pack(classes, directory.resolve("app.jar"));
  }

  static List<Jdk> jdks() {
    return Jdk.installed();
  }

  /** Returns a JVM with only the application and the core on its class path. */
  final Jvm jvm(Jdk jdk) {
    return Jvm.on(jdk).classPath(List.of(app, Archives.CORE));
  }

  /** Requires that scopes followed, that nothing else was printed and that nothing was opened. */
  static void assertWorks(Jvm.Result result) {
    assertThat(result.requireQuietSuccess().out().lines())
        .containsExactly("astray: []", "internals in reach: []", "shutdown hook in Scope[root]");
  }

  /** As {@link #assertWorks}, beside a tool that opens packages for itself. */
  static void assertFollows(Jvm.Result result) {
    assertThat(result.requireQuietSuccess().out().lines())
        .hasSize(3)
        .contains("astray: []", "shutdown hook in Scope[root]");
  }
}
