package dev.ambit.agent;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Helpers;
import dev.ambit.agent.weave.Transformer;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.operations.Abort;
import dev.ambit.engine.operations.PoolWorkers;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Stands in for the agent's start, since the unit tests run before its jar is built. */
public final class BuiltClasses {
  private static final Path CLASSES = Path.of("target/classes");

  private BuiltClasses() {}

  /** Lets tables name the agent's helpers, the parts of the engine that they call, and others. */
  public static void addAsHelpers(Class<?>... others) throws IOException {
    try (Stream<Path> files = Files.walk(CLASSES)) {
      for (Path file : files.filter(it -> it.toString().endsWith(".class")).toList()) {
        String name = CLASSES.relativize(file).toString().replace(File.separatorChar, '/');
        if (Files.readString(file, StandardCharsets.ISO_8859_1).contains("/InJavaBase;")) {
          add(name.replace(".class", ""));
        }
      }
    }
    Stream.concat(Stream.of(Handoff.class, Abort.class, PoolWorkers.class), Stream.of(others))
        .forEach(type -> add(Transformer.nameOf(type)));
  }

  private static void add(String name) {
    Helpers.add(ClassFile.read(BuiltClasses.class.getClassLoader(), name));
  }
}
