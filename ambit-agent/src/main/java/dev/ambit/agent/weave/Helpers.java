package dev.ambit.agent.weave;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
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

  // All are guarded by the class's lock. The maps are by the name that a table uses.
  private static final Set<String> DEFINED = new HashSet<>();
  private static final Map<String, ClassFile> FILES = new HashMap<>();
  private static final Map<String, Outline> OUTLINES = new HashMap<>();

  private Helpers() {}

  /**
   * Returns where the agent's jar has a folder's helpers. They are in one file, supertypes first,
   * each as its name and its bytes. Either part follows its length.
   */
  public static String bundleOf(String folder) {
    return "META-INF/ambit/" + folder + "helpers";
  }

  /**
   * Defines the helpers that wait for a folder such as {@code "libraries/netty/"}, unless that is
   * done. The empty name stands for those that every program needs.
   */
  public static synchronized void define(String folder) {
    if (!DEFINED.add(folder)) {
      return;
    }
    try (InputStream file = Helpers.class.getClassLoader().getResourceAsStream(bundleOf(folder))) {
      ByteBuffer bundle =
          ByteBuffer.wrap(file == null ? new byte[0] : file.readNBytes(file.available()));
      while (bundle.hasRemaining()) {
        bundle.position(bundle.getInt() + bundle.position());
        byte[] bytes = new byte[bundle.getInt()];
        bundle.get(bytes);
        Class<?> type = Unsafe.getUnsafe().defineClass(null, bytes, 0, bytes.length, null, null);
        add(new ClassFile(null, Transformer.nameOf(type), null, bytes));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Lets tables name a class. */
  public static synchronized void add(ClassFile helper) {
    FILES.put(keyOf(helper.name), helper);
  }

  private static String keyOf(String name) {
    boolean renamed = name.startsWith(Transformer.SHARED);
    return name.substring(renamed ? Transformer.SHARED.length() : name.lastIndexOf('/') + 1);
  }

  /** Returns a copy of the file of a helper or of a class of the engine. */
  public static synchronized ClassFile fileOf(Class<?> type) {
    ClassFile file = Objects.requireNonNull(FILES.get(keyOf(Transformer.nameOf(type))));
    return new ClassFile(null, file.name, null, file.bytes());
  }

  static Action call(Class<?> helper, String name, List<Operand> operands) {
    return call(keyOf(Transformer.nameOf(helper)), name, operands);
  }

  static synchronized Action call(String helper, String name, List<Operand> operands) {
    ClassFile file = FILES.get(helper);
    if (file == null) {
      throw new IllegalArgumentException("there is no helper " + helper);
    }
    Outline outline = OUTLINES.get(helper);
    if (outline == null) {
      outline = new Outline(file);
      OUTLINES.put(helper, outline);
    }
    for (Outline.Member method : outline.methods) {
      if ((method.access() & CALLABLE) == CALLABLE
          && method.name().equals(name)
          && Type.getArgumentCount(method.descriptor()) == operands.size()) {
        return new Action(file.name, name, method.descriptor(), operands, null, null);
      }
    }
    throw new IllegalArgumentException(
        helper + " has no public static " + name + " with " + operands.size() + " parameters");
  }
}
