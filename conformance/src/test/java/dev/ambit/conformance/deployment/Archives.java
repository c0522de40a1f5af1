package dev.ambit.conformance.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Builds the jars and WARs that the deployment tests run. */
final class Archives {
  static final Path CORE = Jvm.projectRoot().resolve("ambit-core/target/ambit-core.jar");

  private Archives() {}

  /** Returns a jar that the build has copied for these tests. */
  static Path tool(String name) {
    return Path.of("target", "deployments", name + ".jar").toAbsolutePath();
  }

  /** Copies the package of one of this module's classes into a directory of classes. */
  static Path copyPackage(Class<?> member, Path classes) throws IOException {
    String path = member.getPackageName().replace('.', '/');
    try (Stream<Path> files = Files.list(Jvm.locationOf(member).resolve(path))) {
      for (Path file : files.toList()) {
        copyInto(classes.resolve(path), file);
      }
    }
    return classes;
  }

  static Path copyInto(Path directory, Path file) throws IOException {
    return Files.copy(
        file, Files.createDirectories(directory).resolve(file.getFileName().toString()));
  }

  /** Packs a directory, uncompressed, with lines for the manifest. */
  static Path pack(Path directory, Path archive, String... manifestLines) throws IOException {
    Path manifest = Files.write(Path.of(archive + ".mf"), List.of(manifestLines));
    run("jar", "c0fm", archive, manifest, "-C", directory, ".");
    return archive;
  }

  /** Returns the files of a jar, by name. */
  static Map<String, byte[]> read(Path jar) throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    try (JarFile file = new JarFile(jar.toFile())) {
      for (JarEntry entry : file.stream().filter(entry -> !entry.isDirectory()).toList()) {
        files.put(entry.getName(), file.getInputStream(entry).readAllBytes());
      }
    }
    return files;
  }

  static Path write(Map<String, byte[]> files, Path directory) throws IOException {
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Path path = directory.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.write(path, file.getValue());
    }
    return directory;
  }

  static void run(String tool, Object... arguments) {
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }
}
