package dev.ambit.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/**
 * An agent that loads the JDK's concurrency classes before Ambit's starts, as other agents and the
 * AOT cache do. Ambit can then add no field to them, and must use its tables.
 */
public final class PreloadingAgent {
  private PreloadingAgent() {}

  /** Returns the JVM option. The jar is only a manifest: the class comes from the class path. */
  public static String option() {
    return option(Path.of("target"));
  }

  /** Returns the JVM option, for a jar that is written to the directory. */
  public static String option(Path directory) {
    Path jar = directory.resolve("preloading-agent.jar").toAbsolutePath();
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", PreloadingAgent.class.getName());
    try {
      new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "-javaagent:" + jar;
  }

  public static void premain(String options) throws IOException, ClassNotFoundException {
    List<Path> files;
    try (Stream<Path> all =
        Files.list(Path.of(URI.create("jrt:/java.base/java/util/concurrent")))) {
      files = all.filter(Files::isRegularFile).toList();
    }
    for (Path file : files) {
      String name = file.getFileName().toString().replaceFirst("\\.class$", "");
      Class.forName("java.util.concurrent." + name, false, null);
    }
    for (String name : List.of("Timer", "TimerTask", "TimerThread")) {
      Class.forName("java.util." + name, false, null);
    }
  }
}
