package dev.ambit.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks for the supported JDKs where people and CI services put them. */
final class JdkFinder {
  private static final List<Integer> SUPPORTED = List.of(17, 21, 25);
  private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d+)");

  private final Map<String, String> environment;
  private final Properties properties;
  private final List<Path> directories;

  JdkFinder(Map<String, String> environment, Properties properties, List<Path> directories) {
    this.environment = environment;
    this.properties = properties;
    this.directories = directories;
  }

  static List<Jdk> onThisMachine() {
    String user = System.getProperty("user.home");
    List<Path> directories =
        Stream.of(
                "/usr/lib/jvm",
                "/usr/java",
                "/opt/java",
                "/Library/Java/JavaVirtualMachines",
                "C:/Program Files/Java",
                "C:/Program Files/Eclipse Adoptium",
                user + "/Library/Java/JavaVirtualMachines",
                user + "/.sdkman/candidates/java",
                user + "/.jdks")
            .map(Path::of)
            .toList();
    List<Jdk> found = new JdkFinder(System.getenv(), System.getProperties(), directories).find();
    found.forEach(jdk -> System.out.println("Testing on " + jdk + " at " + jdk.home()));
    return found;
  }

  List<Jdk> find() {
    List<Jdk> candidates = candidates().flatMap(home -> inspect(home).stream()).toList();
    List<Jdk> found = new ArrayList<>();
    for (int version : SUPPORTED) {
      named(version)
          .or(() -> candidates.stream().filter(jdk -> jdk.version() == version).findFirst())
          .ifPresent(found::add);
    }
    Arrays.stream(environment.getOrDefault("AMBIT_REQUIRE_JDKS", "").split("[,\\s]+"))
        .filter(version -> !version.isEmpty())
        .forEach(version -> require(version, found));
    return List.copyOf(found);
  }

  private static void require(String version, List<Jdk> found) {
    if (found.stream().noneMatch(jdk -> version.equals(Integer.toString(jdk.version())))) {
      throw new IllegalStateException(
          "AMBIT_REQUIRE_JDKS lists JDK %s, which was not found. Install it, or set AMBIT_JDK_%s."
              .formatted(version, version));
    }
  }

  private Optional<Jdk> named(int version) {
    String home =
        properties.getProperty(
            "ambit.jdk." + version, environment.getOrDefault("AMBIT_JDK_" + version, ""));
    if (home.isBlank()) {
      return Optional.empty();
    }
    Optional<Jdk> jdk = inspect(Path.of(home.strip())).filter(it -> it.version() == version);
    if (jdk.isEmpty()) {
      throw new IllegalStateException(
          "%s is not the home of a JDK %d. Correct ambit.jdk.%d or AMBIT_JDK_%d."
              .formatted(home, version, version, version));
    }
    return jdk;
  }

  private Stream<Path> candidates() {
    Stream<Path> running = Stream.ofNullable(properties.getProperty("java.home")).map(Path::of);
    Stream<Path> variables =
        new TreeMap<>(environment)
            .entrySet().stream()
                .filter(variable -> variable.getKey().startsWith("JAVA_HOME"))
                .map(variable -> Path.of(variable.getValue()));
    Stream<Path> listed =
        directories.stream()
            .filter(Files::isDirectory)
            .flatMap(directory -> children(directory).stream())
            .flatMap(home -> Stream.of(home, home.resolve("Contents/Home")));
    return Stream.concat(running, Stream.concat(variables, listed));
  }

  private static List<Path> children(Path directory) {
    try (Stream<Path> children = Files.list(directory)) {
      return children.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Optional<Jdk> inspect(Path home) {
    Path release = home.resolve("release");
    if (!Files.isRegularFile(release) || !Files.isDirectory(home.resolve("bin"))) {
      return Optional.empty();
    }
    try {
      Matcher version = VERSION.matcher(Files.readString(release));
      return version.find()
          ? Optional.of(new Jdk(Integer.parseInt(version.group(1)), home))
          : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
