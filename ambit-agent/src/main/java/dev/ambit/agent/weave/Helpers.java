package dev.ambit.agent.weave;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
  private static final int CALLABLE = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;

  // All are guarded by the class's lock.
  private static final Set<String> DEFINED = new HashSet<>();
  private static final Map<Class<?>, byte[]> FILES = new HashMap<>();
  private static final Map<Class<?>, Outline> OUTLINES = new HashMap<>();

  private Helpers() {}

  /**
   * Returns where the agent's jar has a folder's helpers. They are in one file, supertypes first,
   * each as its name and its bytes. Either part follows its length.
   */
  public static String bundleOf(String folder) {
    return "META-INF/ambit/" + folder + "helpers";
  }

  /**
   * Defines the helpers of a folder such as {@code "libraries/netty/"}, unless that is done. The
   * empty name stands for those that every program needs.
   */
  public static synchronized void define(String folder) {
    if (!DEFINED.add(folder)) {
      return;
    }
    try (InputStream file = Helpers.class.getClassLoader().getResourceAsStream(bundleOf(folder))) {
      byte[] bundle = new byte[file == null ? 0 : file.available()];
      if (file != null) {
        file.readNBytes(bundle, 0, bundle.length);
      }
      for (int at = 0; at < bundle.length; ) {
        at += Integer.BYTES + lengthAt(bundle, at);
        int length = lengthAt(bundle, at);
        at += Integer.BYTES + length;
        byte[] bytes = Arrays.copyOfRange(bundle, at - length, at);
        FILES.put(Unsafe.getUnsafe().defineClass(null, bytes, 0, length, null, null), bytes);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int lengthAt(byte[] bundle, int at) {
    return ByteBuffer.wrap(bundle).getInt(at);
  }

  /** Returns the file of a helper or of a class of the engine. */
  public static synchronized ClassFile fileOf(Class<?> type) {
    String name = Transformer.nameOf(type);
    byte[] bytes = FILES.get(type);
    return bytes != null
        ? new ClassFile(null, name, null, bytes)
        : Objects.requireNonNull(ClassFile.read(type.getClassLoader(), name), name);
  }

  static synchronized String descriptorOf(Class<?> owner, String name, int parameters) {
    Outline outline = OUTLINES.get(owner);
    if (outline == null) {
      outline = new Outline(fileOf(owner));
      OUTLINES.put(owner, outline);
    }
    for (Outline.Member method : outline.methods) {
      if ((method.access() & CALLABLE) == CALLABLE
          && method.name().equals(name)
          && Type.getArgumentCount(method.descriptor()) == parameters) {
        return method.descriptor();
      }
    }
    throw new IllegalArgumentException(
        owner.getName() + " has no public static " + name + " with " + parameters + " parameters");
  }
}
