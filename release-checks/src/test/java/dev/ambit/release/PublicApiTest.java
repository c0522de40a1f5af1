package dev.ambit.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares each jar's public API with its listing, so that a change to it shows up in review. */
class PublicApiTest {
  private static final Path ROOT = Jvm.projectRoot();
  private static final String ENGINE = ".*/engine/.*";
  private static final String ACTIVATION = ".*/coroutines/Activation.class";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ambit-core",
        "ambit-coroutines",
        "integrations/web",
        "integrations/grpc",
        "integrations/vertx",
        "integrations/quarkus",
        "integrations/guice",
        "integrations/junit",
        "integrations/slf4j",
        "integrations/opentelemetry",
        "integrations/spring-boot-starter"
      })
  void matchesItsListing(String module) throws IOException {
    compare(
        module.replaceFirst(".*/", "ambit-"),
        list(module, "(?!" + ENGINE + "|" + ACTIVATION + ").*"));
  }

  /** Jars of different versions meet here, so a change means raising {@code Host.LINKAGE}. */
  @ParameterizedTest
  @ValueSource(strings = "ambit-core")
  void engineMatchesItsListing(String module) throws IOException {
    compare("engine-linkage", list(module, ENGINE));
  }

  /** Not API either: the agent writes calls of it into generators' bodies. The same rule holds. */
  @Test
  void generatorLinkageMatchesItsListing() throws IOException {
    compare("generator-linkage", list("ambit-coroutines", ACTIVATION));
  }

  private static void compare(String name, String actual) throws IOException {
    Path listing = ROOT.resolve("release-checks/api/" + name + ".txt");
    if (Boolean.getBoolean("updateApi")) {
      Files.writeString(listing, actual);
    }
    assertThat(actual)
        .as("If the change is meant, run mvn verify -DupdateApi and commit %s", listing)
        .isEqualToNormalizingNewlines(Files.readString(listing));
  }

  private static String list(String module, String pathPattern) throws IOException {
    Path classes = ROOT.resolve(module).resolve("target/classes");
    List<String> arguments = new ArrayList<>(List.of("-protected", "-constants"));
    try (Stream<Path> files = Files.walk(classes)) {
      files
          .map(file -> file.toString().replace('\\', '/'))
          .filter(file -> file.endsWith(".class") && !file.endsWith("-info.class"))
          .filter(file -> file.substring(classes.toString().length()).matches(pathPattern))
          .sorted()
          .forEach(arguments::add);
    }
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int exit =
        ToolProvider.findFirst("javap")
            .orElseThrow()
            .run(out, out, arguments.toArray(String[]::new));
    assertThat(exit).as(text.toString()).isZero();
    return Pattern.compile("(?ms)^public .*?^}$")
        .matcher(text.toString().replace("\r", ""))
        .results()
        .map(type -> type.group().replace("java.lang.", "") + "\n")
        .collect(Collectors.joining());
  }
}
