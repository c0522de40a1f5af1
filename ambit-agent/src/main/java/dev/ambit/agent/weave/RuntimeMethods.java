package dev.ambit.agent.weave;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The methods that hooks may call, read from their class files. Reflection would load the type of
 * each parameter, and a class of the JDK's that loads before its table is ready can gain no field.
 */
public final class RuntimeMethods {
  private static final int CALLABLE = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;

  // Both are guarded by the class's lock.
  private static final Map<String, byte[]> UNREAD = new HashMap<>();
  private static final Map<String, String> DESCRIPTORS = new HashMap<>();

  private RuntimeMethods() {}

  /** Adds the run-time classes' files, by their names with slashes. */
  public static synchronized void add(Map<String, byte[]> classFiles) {
    UNREAD.putAll(classFiles);
  }

  /** Returns the file of a class that no hook calls. */
  static synchronized byte[] classFileOf(Class<?> type) {
    return Objects.requireNonNull(UNREAD.get(Transformer.nameOf(type)));
  }

  static synchronized String descriptorOf(Class<?> owner, String method, int parameters) {
    String className = Transformer.nameOf(owner);
    byte[] classFile = UNREAD.remove(className);
    if (classFile != null) {
      new ClassReader(classFile).accept(new Collector(className), ClassReader.SKIP_CODE);
    }
    String key = keyOf(className, method, parameters);
    return Objects.requireNonNull(DESCRIPTORS.get(key), "No such action: " + key);
  }

  private static String keyOf(String className, String method, int parameters) {
    return className + "." + method + "/" + parameters;
  }

  private static final class Collector extends ClassVisitor {
    private final String className;

    Collector(String className) {
      super(Opcodes.ASM9);
      this.className = className;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] exceptions) {
      if ((access & CALLABLE) == CALLABLE) {
        DESCRIPTORS.put(keyOf(className, name, Type.getArgumentCount(descriptor)), descriptor);
      }
      return null;
    }
  }
}
