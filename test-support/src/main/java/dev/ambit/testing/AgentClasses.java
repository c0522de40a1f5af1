package dev.ambit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Reaches the classes in the agent's jar, which keeps those for {@code java.base} in bundles. */
public final class AgentClasses {
  private AgentClasses() {}

  /** Returns the class files of a bundle, by name and in order. */
  public static Map<String, byte[]> inBundle(byte[] bundle) {
    Map<String, byte[]> classes = new LinkedHashMap<>();
    for (ByteBuffer in = ByteBuffer.wrap(bundle); in.hasRemaining(); ) {
      classes.put(new String(nextPart(in), UTF_8), nextPart(in));
    }
    return classes;
  }

  private static byte[] nextPart(ByteBuffer in) {
    byte[] part = new byte[in.getInt()];
    in.get(part);
    return part;
  }

  /** Changes a class, named with slashes, in a copy of the jar. It cannot be a library's helper. */
  public static void edit(Path jar, String name, UnaryOperator<byte[]> change) throws IOException {
    try (FileSystem files = FileSystems.newFileSystem(jar)) {
      if (!name.startsWith("java/")) {
        Path file = files.getPath(name + ".class");
        Files.write(file, change.apply(Files.readAllBytes(file)));
        return;
      }
      Path bundle = files.getPath("META-INF/ambit/helpers");
      Map<String, byte[]> classes = inBundle(Files.readAllBytes(bundle));
      classes.put(name, change.apply(Objects.requireNonNull(classes.get(name), name)));
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      for (Map.Entry<String, byte[]> type : classes.entrySet()) {
        for (byte[] part : List.of(type.getKey().getBytes(UTF_8), type.getValue())) {
          out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(part.length).array());
          out.writeBytes(part);
        }
      }
      Files.write(bundle, out.toByteArray());
    }
  }
}
