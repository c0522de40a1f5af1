package dev.ambit.conformance.harness;

import dev.ambit.testing.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Finds the catalogues among this module's classes. */
public final class Catalogues {
  private Catalogues() {}

  /** Returns them all, or those whose names contain a word of the property {@code catalogue}. */
  public static List<Catalogue> selected() {
    String[] words = System.getProperty("catalogue", "").toLowerCase(Locale.ROOT).split(",", -1);
    Path classes = Jvm.locationOf(Catalogue.class);
    try (Stream<Path> files = Files.walk(classes)) {
      List<Catalogue> found =
          files
              .filter(file -> file.getFileName().toString().matches("\\w+Catalogue\\.class"))
              .map(file -> classes.relativize(file).toString().replace(File.separatorChar, '.'))
              .map(file -> file.replaceFirst("\\.class$", ""))
              .sorted()
              .map(name -> instantiate(name, Catalogue.class))
              .filter(catalogue -> matches(catalogue.name().toLowerCase(Locale.ROOT), words))
              .toList();
      if (found.isEmpty()) {
        throw new IllegalArgumentException("No catalogue is called " + Arrays.toString(words));
      }
      return found;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean matches(String name, String[] words) {
    return Arrays.stream(words).map(String::strip).anyMatch(name::contains);
  }

  static <T> T instantiate(String className, Class<T> type) {
    try {
      return Class.forName(className).asSubclass(type).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Could not construct " + className, e);
    }
  }
}
