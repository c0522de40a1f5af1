package dev.ambit.agent.weave;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Defines the engine and the helpers in {@code java.base}. Putting the jar on the boot class path
 * instead would print a warning, turn class sharing off, and break on a rename.
 *
 * <p>What a hook may call is read from their class files. Reflection would load the type of each
 * parameter, and a class of the JDK's that loads before its table is ready can gain no field.
 */
public final class Helpers {
  private static final String DIRECTORY = "META-INF/ambit/";
  private static final int CALLABLE = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;

  // All are guarded by the class's lock.
  /** The classes that are not defined yet, by folder and name. */
  private static final Map<String, Map<String, byte[]>> UNDEFINED = new HashMap<>();

  private static final Map<String, byte[]> FILES = new HashMap<>();
  private static final Map<String, Outline> OUTLINES = new HashMap<>();

  private Helpers() {}

  /** Reads the agent's jar, and defines what every program needs. */
  public static synchronized void start(File jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar)) {
      for (Enumeration<? extends ZipEntry> all = zip.entries(); all.hasMoreElements(); ) {
        ZipEntry entry = all.nextElement();
        String path = entry.getName();
        int name = path.indexOf(Transformer.SHARED);
        if (path.startsWith(DIRECTORY) && name >= 0) {
          try (InputStream in = zip.getInputStream(entry)) {
            String folder = path.substring(DIRECTORY.length(), name);
            UNDEFINED.putIfAbsent(folder, new HashMap<>());
            Objects.requireNonNull(UNDEFINED.get(folder))
                .put(
                    path.substring(name, path.lastIndexOf('.')),
                    in.readNBytes((int) entry.getSize()));
          }
        }
      }
    }
    define("");
  }

  /** Defines the helpers of a folder such as {@code "libraries/netty/"}, unless that is done. */
  public static synchronized void define(String folder) {
    Map<String, byte[]> classes = UNDEFINED.remove(folder);
    if (classes != null) {
      FILES.putAll(classes);
      for (String name : new ArrayList<>(classes.keySet())) {
        defineAfterSupertypes(name, classes);
      }
    }
  }

  private static void defineAfterSupertypes(String name, Map<String, byte[]> undefined) {
    byte[] bytes = undefined.remove(name);
    if (bytes != null) {
      ClassReader reader = new ClassReader(bytes);
      defineAfterSupertypes(reader.getSuperName(), undefined);
      for (String supertype : reader.getInterfaces()) {
        defineAfterSupertypes(supertype, undefined);
      }
      Unsafe.getUnsafe().defineClass(null, bytes, 0, bytes.length, null, null);
    }
  }

  /** Returns the file of a helper or of a class of the engine. */
  public static synchronized ClassFile fileOf(Class<?> type) {
    String name = Transformer.nameOf(type);
    byte[] bytes = FILES.get(name);
    return bytes != null
        ? new ClassFile(null, name, null, bytes)
        : Objects.requireNonNull(ClassFile.read(type.getClassLoader(), name), name);
  }

  static synchronized String descriptorOf(Class<?> owner, String name, int parameters) {
    Outline outline = OUTLINES.get(owner.getName());
    if (outline == null) {
      outline = new Outline(fileOf(owner));
      OUTLINES.put(owner.getName(), outline);
    }
    for (Outline.Member method : outline.methods) {
      if ((method.access() & CALLABLE) == CALLABLE && method.signature().startsWith(name)) {
        String descriptor = method.signature().substring(name.length());
        if (descriptor.charAt(0) == '(' && Type.getArgumentCount(descriptor) == parameters) {
          return descriptor;
        }
      }
    }
    throw new IllegalArgumentException(
        owner.getName() + " has no public static " + name + " with " + parameters + " parameters");
  }
}
