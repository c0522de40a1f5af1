package dev.ambit.agent.build;

import dev.ambit.agent.rules.Agent;
import dev.ambit.agent.rules.Libraries;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Helpers;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.Host;
import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.analysis.Analyzer;

/**
 * Turns the plain jar into the agent: adds the engine and ASM, and gives each class its final name.
 *
 * <p>The classes for {@code java.base} go into the bundles that {@link Helpers} reads. That is
 * quick, and a jar with a {@code java.lang} package is refused on the module path and by some
 * compilers.
 */
public final class Bundler {
  private static final String AGENT = "dev/ambit/agent/";
  private static final String STAND_INS = AGENT + "jdk/internal/";
  private static final String ENGINE = "dev/ambit/engine/";
  private static final String ASM = "org/objectweb/asm/";
  private static final String SHARED = "java/lang/Ambit";
  private static final String MARK = Type.getDescriptor(InJavaBase.class);
  private static final Pattern LIBRARY =
      Pattern.compile(AGENT + "(libraries/\\w+/|ambient/storage/).*");

  /**
   * Members that the source must make public, and that no application may reach: a record's
   * constructor that takes a raw offset, and the way to the installer.
   */
  private static final Map<String, String> FOR_HELPERS_ONLY =
      Map.of(
          Type.getInternalName(Attachment.class),
          "<init>",
          Type.getInternalName(Agent.class),
          "get");

  private static final Pattern LOADS_WITH = Pattern.compile("(?m)^loads-with ((\\S+,\\s+)*\\S+)");

  /** By their names in the source. */
  private final Map<String, byte[]> classes = new TreeMap<>();

  private final Set<String> helpers = new HashSet<>();

  /** The classes for {@code java.base}, by their folder and their final name. */
  private final Map<String, Map<String, byte[]>> bundles = new TreeMap<>();

  private final Map<String, byte[]> output = new TreeMap<>();

  private Bundler() {}

  /** Rewrites the jar that the only argument names. */
  public static void main(String[] arguments) throws IOException, URISyntaxException {
    Bundler bundler = new Bundler();
    bundler.read(Path.of(arguments[0]), "");
    bundler.read(jarOf(Host.class), ENGINE);
    for (Class<?> part : List.of(Type.class, Remapper.class, ClassNode.class, Analyzer.class)) {
      bundler.read(jarOf(part), ASM);
    }
    bundler.classes.forEach(bundler::add);
    bundler.indexLibraries();
    bundler.write(Path.of(arguments[0]));
  }

  private static Path jarOf(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private void read(Path jar, String directory) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(zip.getPath("/" + directory))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String path = file.toString().substring(1);
        if (!path.endsWith(".class")) {
          output.put(path, Files.readAllBytes(file));
        } else if (!path.endsWith("-info.class")
            && !path.startsWith(STAND_INS)
            && !path.startsWith(AGENT + "build/")) {
          readClass(Files.readAllBytes(file));
        }
      }
    }
  }

  private void readClass(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, ClassReader.SKIP_CODE);
    classes.put(type.name, classFile);
    if (type.invisibleAnnotations != null
        && type.invisibleAnnotations.stream().anyMatch(it -> it.desc.equals(MARK))) {
      helpers.add(type.name);
    }
  }

  private String rename(String name) {
    if (name.startsWith(ENGINE) || helpers.contains(name.replaceFirst("\\$.*", ""))) {
      return SHARED + name.substring(name.lastIndexOf('/') + 1);
    }
    return name.replace(STAND_INS, "jdk/internal/").replace(ASM, AGENT + "asm/");
  }

  /** Returns the folder whose first use defines a helper, or nothing if start-up does. */
  private static String libraryOf(String name) {
    Matcher library = LIBRARY.matcher(name);
    return library.matches() ? library.group(1) : "";
  }

  private void add(String name, byte[] classFile) {
    String renamed = rename(name);
    boolean shared = renamed.startsWith(SHARED);
    ClassNode type = new ClassNode();
    Remapper remapper =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String used) {
            if (shared) {
              checkHelperMayUse(name, used);
            }
            return rename(used);
          }
        };
    new ClassReader(classFile).accept(new ClassRemapper(type, remapper), 0);
    type.methods.stream()
        .filter(method -> method.name.equals(FOR_HELPERS_ONLY.get(name)))
        .forEach(method -> method.access &= ~Opcodes.ACC_PUBLIC);
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    if (!shared) {
      output.put(renamed + ".class", writer.toByteArray());
    } else if (bundles.values().stream().anyMatch(bundle -> bundle.containsKey(renamed))) {
      throw new IllegalStateException(name + " has the name of another helper or engine class");
    } else {
      bundles
          .computeIfAbsent(libraryOf(name), folder -> new TreeMap<>())
          .put(renamed, writer.toByteArray());
    }
  }

  /** Lists the tables that wait for a library, so that start-up need read none of them. */
  private void indexLibraries() {
    StringBuilder index = new StringBuilder();
    output.forEach(
        (path, bytes) -> {
          String table = path.endsWith(".rules") ? new String(bytes, StandardCharsets.UTF_8) : "";
          String prefixes =
              LOADS_WITH
                  .matcher(table)
                  .results()
                  .map(line -> line.group(1).replaceAll("\\s", ""))
                  .collect(Collectors.joining(","));
          if (!prefixes.isEmpty()) {
            index.append(path.substring(AGENT.length())).append(' ').append(prefixes).append('\n');
          }
        });
    output.put(AGENT + Libraries.INDEX, index.toString().getBytes(StandardCharsets.UTF_8));
  }

  private static byte[] bundle(Map<String, byte[]> classes) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    for (String name : List.copyOf(classes.keySet())) {
      moveAfterSupertypes(name, classes, out);
    }
    return bytes.toByteArray();
  }

  private static void moveAfterSupertypes(String name, Map<String, byte[]> left, DataOutput out)
      throws IOException {
    byte[] bytes = left.remove(name);
    if (bytes != null) {
      for (String supertype : new ClassFile(null, name, null, bytes).supertypes()) {
        moveAfterSupertypes(supertype, left, out);
      }
      for (byte[] part : List.of(name.getBytes(StandardCharsets.UTF_8), bytes)) {
        out.writeInt(part.length);
        out.write(part);
      }
    }
  }

  private void checkHelperMayUse(String helper, String used) {
    boolean reachable =
        !rename(used).startsWith("dev/")
            && (libraryOf(used).isEmpty() || libraryOf(used).equals(libraryOf(helper)));
    if (!reachable && !MARK.contains(used)) {
      throw new IllegalStateException(
          helper + " is defined in java.base, from where it cannot reach " + used);
    }
  }

  /** Stores without compression, which shortens start-up. */
  private void write(Path jar) throws IOException {
    for (Map.Entry<String, Map<String, byte[]>> folder : bundles.entrySet()) {
      output.put(Helpers.bundleOf(folder.getKey()), bundle(folder.getValue()));
    }
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      store(
          zip, JarFile.MANIFEST_NAME, Objects.requireNonNull(output.remove(JarFile.MANIFEST_NAME)));
      for (Map.Entry<String, byte[]> file : output.entrySet()) {
        store(zip, file.getKey(), file.getValue());
      }
    }
  }

  private static void store(ZipOutputStream zip, String path, byte[] bytes) throws IOException {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    ZipEntry entry = new ZipEntry(path);
    entry.setMethod(ZipEntry.STORED);
    entry.setSize(bytes.length);
    entry.setCrc(checksum.getValue());
    entry.setTimeLocal(LocalDateTime.of(2027, 1, 1, 0, 0));
    zip.putNextEntry(entry);
    zip.write(bytes);
  }
}
