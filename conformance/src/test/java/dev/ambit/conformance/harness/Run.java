package dev.ambit.conformance.harness;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What came of playing catalogues in one forked JVM.
 *
 * @param results one for each subject and scenario, as far as the JVM got
 */
public record Run(List<Result> results, Jvm.Result process) {

  /** Returns a JVM without any agent, and with the options that the catalogues ask for. */
  public static Jvm jvmFor(Jdk jdk, List<Catalogue> catalogues) {
    List<String> options = new ArrayList<>();
    if (jdk.version() >= 24) {
      // The JVM otherwise warns of what the libraries themselves do.
      options.add("--sun-misc-unsafe-memory-access=allow");
      options.add("--enable-native-access=ALL-UNNAMED");
    }
    Stream.of("scenario", "patience")
        .filter(key -> System.getProperty(key) != null)
        .forEach(key -> options.add("-D" + key + "=" + System.getProperty(key)));
    catalogues.forEach(catalogue -> options.addAll(catalogue.jvmOptions(jdk)));
    return Jvm.on(jdk).timeout(Duration.ofMinutes(15)).options(options.toArray(String[]::new));
  }

  /** Plays every catalogue with the first subject, then with the next, all in one JVM. */
  public static Run of(
      Jvm jvm, List<Class<? extends Subject>> subjects, List<Catalogue> catalogues) {
    try {
      Path file = Files.createTempFile("ambit-conformance", ".results");
      try {
        Jvm.Result process =
            jvm.run(
                Player.class,
                file.toString(),
                names(subjects.stream()),
                names(catalogues.stream().map(Object::getClass)));
        return new Run(read(file), process);
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String names(Stream<? extends Class<?>> classes) {
    return classes.map(Class::getName).collect(Collectors.joining(","));
  }

  private static List<Result> read(Path file) throws IOException {
    List<Result> results = new ArrayList<>();
    try (var bytes = Files.newInputStream(file);
        var objects = new ObjectInputStream(bytes)) {
      while (true) {
        results.add((Result) objects.readObject());
      }
    } catch (EOFException end) {
      return results;
    } catch (ClassNotFoundException e) {
      throw new LinkageError("The fork has other classes than this JVM", e);
    }
  }
}
