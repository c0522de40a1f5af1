package dev.ambit.conformance.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Adoption cannot be undone, so its cases have JVMs of their own. */
class AdoptionTest {
  private static final String OWNER = Legacy.class.getName();

  @TempDir Path directory;

  private List<Path> classPathWith(String... rules) throws IOException {
    Files.write(
        Files.createDirectories(directory.resolve("META-INF")).resolve("ambit.rules"),
        List.of(rules));
    List<Path> path = new ArrayList<>(Jvm.currentClassPath());
    path.add(directory);
    return path;
  }

  @TestFactory
  Stream<DynamicNode> underTheAgent() throws IOException {
    List<Path> path =
        classPathWith(
            "carry " + OWNER + "#TENANT",
            "Carry\t" + OWNER + "#lazy  # made on first use",
            "carry " + OWNER + "#user",
            "optional carry " + OWNER + "#GONE");
    return Jdk.installed().stream()
        .map(
            jdk ->
                ForkedTests.runQuietly(
                    Jvm.on(jdk).withAgent().classPath(path),
                    ThreadLocalCases.class,
                    DeclaredCases.class,
                    AccessorCases.class));
  }

  @TestFactory
  DynamicNode withoutTheAgent() {
    return ForkedTests.runQuietly(Jvm.on(Jdk.current()), AccessorCases.class);
  }

  @Test
  void eachBadLineGetsOneWarningAndLeavesTheOthersInForce() throws IOException {
    List<Path> path =
        classPathWith(
            "carry " + OWNER + "#TENNANT",
            "carry " + OWNER + "#NAMES",
            "carry " + OWNER + "#*",
            "carry " + OWNER + "#TENANT");

    Jvm.Result result =
        Jvm.on(Jdk.current()).withAgent().classPath(path).run(Legacy.class).requireSuccess();

    assertThat(result.out().strip()).isEqualTo("acme");
    assertThat(result.err())
        .hasLineCount(3)
        .contains("has no code that writes", "TENNANT", "java.util.ArrayList", "one field");
  }
}
