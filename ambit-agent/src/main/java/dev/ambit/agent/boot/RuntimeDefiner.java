package dev.ambit.agent.boot;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.weave.RuntimeMethods;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;

/**
 * Defines the engine and the hooks' run-time classes in {@code java.base}. Putting the jar on the
 * boot class path instead would print a warning, turn class sharing off, and break on a rename.
 */
public final class RuntimeDefiner {
  private static final String DIRECTORY = "META-INF/ambit/";

  private RuntimeDefiner() {}

  /** The way in from {@code Premain}. The installer cannot be linked until its classes exist. */
  public static void defineAndInstall(File jar, Instrumentation instrumentation)
      throws IOException, ClassNotFoundException, UnmodifiableClassException {
    define(jar);
    Installer.install(instrumentation);
  }

  /** Defines every class that the agent's jar has under {@link #DIRECTORY}. */
  private static void define(File jar) throws IOException {
    Map<String, byte[]> classes = new HashMap<>();
    try (ZipFile zip = new ZipFile(jar)) {
      for (Enumeration<? extends ZipEntry> all = zip.entries(); all.hasMoreElements(); ) {
        ZipEntry entry = all.nextElement();
        String path = entry.getName();
        if (path.startsWith(DIRECTORY) && path.endsWith(".class")) {
          try (InputStream in = zip.getInputStream(entry)) {
            classes.put(
                path.substring(path.indexOf("java/lang/"), path.lastIndexOf('.')),
                in.readNBytes((int) entry.getSize()));
          }
        }
      }
    }
    RuntimeMethods.add(classes);
    for (String name : new ArrayList<>(classes.keySet())) {
      defineAfterSupertypes(name, classes);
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
}
