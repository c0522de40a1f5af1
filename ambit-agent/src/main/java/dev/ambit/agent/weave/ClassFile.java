package dev.ambit.agent.weave;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** A class on its way through the rewriters. Only the thread that defines it uses this. */
public final class ClassFile {
  private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();

  public final @Nullable ClassLoader loader;

  /** With slashes. */
  public final String name;

  /** The class, if it is loaded already and so can gain no member. */
  public final @Nullable Class<?> loaded;

  @Nullable ProtectionDomain domain;
  private byte[] bytes;
  private @Nullable ConstantPool pool;
  private boolean claimed;
  private int cluesSought;
  private long cluesFound;

  public ClassFile(
      @Nullable ClassLoader loader, String name, @Nullable Class<?> loaded, byte[] bytes) {
    this.loader = loader;
    this.name = name;
    this.loaded = loaded;
    this.bytes = bytes;
  }

  /** Reads a class without loading it, or returns null if the loader shows no file for it. */
  public static @Nullable ClassFile read(@Nullable ClassLoader loader, String name) {
    try (InputStream in = orPlatform(loader).getResourceAsStream(name + ".class")) {
      return in == null ? null : new ClassFile(loader, name, null, in.readAllBytes());
    } catch (IOException unreadable) {
      return null;
    }
  }

  /** Returns whether a loader shows a file for a class. */
  public static boolean exists(@Nullable ClassLoader loader, String name) {
    return orPlatform(loader).getResource(name + ".class") != null;
  }

  /**
   * Returns whether a class is in this one's own jar, and not only in another version behind it.
   */
  boolean isInJarOf(String other) {
    String jar = jarOf(other);
    return jar != null && jar.equals(jarOf(name));
  }

  private @Nullable String jarOf(String className) {
    URL file = orPlatform(loader).getResource(className + ".class");
    String path = file == null ? "" : file.toString();
    int end = path.lastIndexOf(className);
    return end < 0 ? null : path.substring(0, end);
  }

  private static ClassLoader orPlatform(@Nullable ClassLoader loader) {
    return loader == null ? PLATFORM : loader;
  }

  public static boolean isJdks(@Nullable ClassLoader loader) {
    return loader == null || loader == PLATFORM;
  }

  public boolean isInterface() {
    return (pool().u2(pool().end) & Opcodes.ACC_INTERFACE) != 0;
  }

  public boolean isPublic() {
    return (pool().u2(pool().end) & Opcodes.ACC_PUBLIC) != 0;
  }

  /** Returns whether it is final and extends one of the JDK's classes, and so has no relatives. */
  public boolean standsAlone() {
    ConstantPool pool = pool();
    return (pool.u2(pool.end) & Opcodes.ACC_FINAL) != 0
        && pool.classAt(pool.end + 4).startsWith("java/");
  }

  /** Returns the names of its superclass, if it has one, and of its interfaces. */
  public List<String> supertypes() {
    ConstantPool pool = pool();
    List<String> names = new ArrayList<>();
    for (int i = 0; i < pool.u2(pool.end + 6); i++) {
      names.add(pool.classAt(pool.end + 8 + 2 * i));
    }
    if (pool.u2(pool.end + 4) != 0) {
      names.add(pool.classAt(pool.end + 4));
    }
    return names;
  }

  public byte[] bytes() {
    return bytes;
  }

  public void replace(byte[] rewritten) {
    bytes = rewritten;
    pool = null;
  }

  public ConstantPool pool() {
    if (pool == null) {
      pool = new ConstantPool(bytes);
    }
    return pool;
  }

  /** Returns whether the class comes from a jar or a directory, and was not made at run time. */
  public boolean hasLocation() {
    return domain != null
        && domain.getCodeSource() != null
        && domain.getCodeSource().getLocation() != null;
  }

  /** The first call scans the constant pool for every feature's clues; the others read one bit. */
  public boolean has(Clue clue) {
    if (clue.index >= cluesSought) {
      cluesSought = Clue.count();
      cluesFound = Clue.findAll(pool());
    }
    return (cluesFound & 1L << clue.index) != 0;
  }

  /** Notes that a table or a rule names this class, whether or not it fits. */
  public void claim() {
    claimed = true;
  }

  /** Returns whether an earlier rewriter has claimed it, so that general rules can leave it. */
  public boolean isClaimed() {
    return claimed;
  }
}
