package dev.ambit.conformance.misfit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.AmbitScopes;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Catalogues;
import dev.ambit.conformance.harness.Outcome;
import dev.ambit.conformance.harness.Result;
import dev.ambit.conformance.harness.Run;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Plays the catalogues on versions that Ambit does not support, and on an uber-jar. A scenario may
 * lose its scope there, or call what a version lacks, but none may get a wrong scope, and a table
 * that does not fit must say so. Maven fetches the versions, so this waits for {@code
 * -DoldVersions}.
 */
class OldVersionsTest {
  private static final String LACKING =
      "NoSuchMethodError|NoClassDefFoundError|IncompatibleClassChangeError";
  private static final Path VERSIONS = Path.of("target", "old-versions").toAbsolutePath();

  @ParameterizedTest
  @EnabledIfSystemProperty(named = "oldVersions", matches = ".*")
  @CsvSource({
    "io.netty:netty-handler:4.1.50.Final, Netty|NettyChannel, Netty",
    "io.netty:netty-handler:4.1.68.Final, Netty|NettyChannel, Netty",
    "io.netty:netty-handler:4.1.80.Final, Netty|NettyChannel,",
    "io.projectreactor:reactor-core:3.4.41, Reactor,",
    "io.projectreactor:reactor-core:3.5.20, Reactor,",
    "io.projectreactor:reactor-core:3.6.0, Reactor|ReactorVirtual,",
    "org.eclipse.jetty:jetty-servlet:9.4.57.v20241219, LongPoll, Jetty",
    "org.eclipse.jetty:jetty-servlet:11.0.25, LongPoll, Jetty",
    "org.eclipse.jetty.ee8:jetty-ee8-servlet:12.0.5, LongPoll, Jetty",
    "org.eclipse.jetty.ee8:jetty-ee8-servlet:12.0.9, LongPoll,",
    "io.vertx:vertx-core:3.9.16, Vertx|AnyVertx, Vert.x",
    "io.vertx:vertx-core:4.3.8, Vertx|AnyVertx, Vert.x",
    "io.vertx:vertx-core:4.4.9, Vertx|AnyVertx, Vert.x",
    "io.vertx:vertx-core:4.5.10, Vertx|AnyVertx, Vert.x",
    "org.springframework:spring-context:5.3.31, SpringTask|AnySpring,",
    "org.springframework:spring-context:6.0.21, SpringTask|AnySpring,",
    "org.scala-lang:scala-library:2.12.20, Scala, Scala's futures",
  })
  void anOldVersion(String artifact, String catalogues, @Nullable String warned) throws Exception {
    Run run =
        play(
            fetch(artifact),
            artifact.split(":", -1)[0],
            catalogues,
            artifact.contains(":jetty-servlet:")
                ? "org.eclipse.jetty.servlet"
                : "org.eclipse.jetty.ee8.servlet");

    Map<Outcome, Long> counts =
        run.results().stream()
            .collect(Collectors.groupingBy(Result::outcome, TreeMap::new, Collectors.counting()));
    System.out.println(artifact + ": " + counts);
    assertThat(Verdicts.wrongIn(run)).isEmpty();
    assertThat(run.results())
        .filteredOn(result -> result.outcome() == Outcome.CHANGED)
        .allSatisfy(result -> assertThat(result.faults().toString()).containsPattern(LACKING));
    List<String> warnings = Verdicts.warningsIn(run.process().requireSuccess());
    if (warned == null) {
      assertThat(warnings).isEmpty();
      assertThat(counts).containsKey(Outcome.OK).doesNotContainKey(Outcome.LOST);
    } else {
      assertThat(warnings).filteredOn(it -> it.contains("version of " + warned + ",")).hasSize(1);
      assertThat(counts.keySet()).containsAnyOf(Outcome.OK, Outcome.LOST);
    }
  }

  /** An uber-jar is seldom marked Multi-Release, so Reactor's classes for Java 21 are unseen. */
  @Test
  void reactorInAnUberJar(@TempDir Path directory) throws IOException {
    Path jar =
        Files.copy(
            Jvm.locationOf(reactor.core.publisher.Flux.class), directory.resolve("uber.jar"));
    try (FileSystem files = FileSystems.newFileSystem(jar)) {
      Files.delete(files.getPath("META-INF/MANIFEST.MF"));
    }

    Run run = play(List.of(jar), "io.projectreactor", "Reactor", "");

    run.process().requireQuietSuccess();
    assertThat(run.results()).isNotEmpty().allMatch(result -> result.outcome() == Outcome.OK);
  }

  private static Run play(List<Path> jars, String group, String names, String servlets) {
    List<Path> classPath = new ArrayList<>(jars);
    // The newer version's jars must not fill the gaps.
    String folder = group.replace(".ee8", "").replace('.', File.separatorChar);
    Jvm.currentClassPath().stream()
        .filter(it -> !it.toString().contains(folder))
        .forEach(classPath::add);
    List<Catalogue> catalogues =
        Catalogues.selected().stream().filter(it -> it.name().matches(names)).toList();
    Jvm jvm =
        Run.jvmFor(Jdk.current(), catalogues)
            .options("-Dpatience=10", "-Dambit.servlets=" + servlets)
            .classPath(classPath);
    return Run.of(jvm.withAgent(), List.of(AmbitScopes.class), catalogues);
  }

  private static List<Path> fetch(String artifact) throws Exception {
    Path directory = Files.createDirectories(VERSIONS.resolve(artifact.replace(':', '-')));
    Path jars = directory.resolve("target/dependency");
    if (!Files.exists(jars)) {
      Files.writeString(
          directory.resolve("pom.xml"),
          """
          <project>
            <modelVersion>4.0.0</modelVersion>
            <groupId>old</groupId><artifactId>old</artifactId><version>1</version>
            <dependencies><dependency>
              <groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>
            </dependency></dependencies>
          </project>
          """
              .formatted((Object[]) artifact.split(":", -1)));
      Process maven =
          new ProcessBuilder(
                  "mvn",
                  "-q",
                  "-B",
                  "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies",
                  "-DexcludeGroupIds=org.slf4j")
              .directory(directory.toFile())
              .redirectErrorStream(true)
              .start();
      String output = new String(maven.getInputStream().readAllBytes(), UTF_8);
      assertThat(maven.waitFor()).as(output).isZero();
    }
    try (Stream<Path> files = Files.list(jars)) {
      return files.sorted().toList();
    }
  }
}
