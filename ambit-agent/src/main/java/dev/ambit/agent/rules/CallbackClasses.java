package dev.ambit.agent.rules;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Operand;
import dev.ambit.agent.weave.Transformer;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Makes the subclasses of {@link Callback}. Each lives in its callback's package and has its other
 * interfaces too, since a library may look for them. Only the declared one's methods enter a scope.
 */
final class CallbackClasses {
  private static final String OBJECT = "java/lang/Object";

  private static final AtomicInteger SERIAL = new AtomicInteger();

  private CallbackClasses() {}

  static @Nullable Class<?> make(Class<?> callback, Class<?> declared) {
    Set<Class<?>> interfaces = new LinkedHashSet<>(List.of(declared));
    try {
      for (Class<?> type = callback; type != null; type = type.getSuperclass()) {
        Collections.addAll(interfaces, type.getInterfaces());
      }
      return define(callback, declared, interfaces);
    } catch (LinkageError oneIsOutOfReach) {
      try {
        return define(declared, declared, Set.of(declared));
      } catch (LinkageError e) {
        Transformer.warn("cannot keep the scope of a " + declared.getName() + ": " + e);
        return null;
      }
    }
  }

  private static Class<?> define(Class<?> neighbour, Class<?> declared, Set<Class<?>> interfaces) {
    String folder = Transformer.nameOf(neighbour).substring(0, folderLength(neighbour));
    String name = folder + "Callback" + SERIAL.incrementAndGet() + Transformer.GENERATED;
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    List<String> names = new ArrayList<>();
    for (Class<?> type : interfaces) {
      names.add(Transformer.nameOf(type));
    }
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC;
    String parent = Transformer.nameOf(Callback.class);
    writer.visit(Opcodes.V17, access, name, null, parent, names.toArray(new String[0]));

    ClassHooks hooks = new ClassHooks(name);
    Set<String> written = new HashSet<>();
    Collections.addAll(
        written, "equals(Ljava/lang/Object;)Z", "hashCode()I", "toString()Ljava/lang/String;");
    for (Class<?> type : interfaces) {
      for (Method method : type.getMethods()) {
        String signature = method.getName() + Type.getMethodDescriptor(method);
        if (!Modifier.isStatic(method.getModifiers())
            && !composes(method)
            && written.add(signature)) {
          delegate(writer, type, method);
          if (type == declared && method.getDeclaringClass() != Comparable.class) {
            String enter = isLastSignal(method) ? "enterLast" : "enter";
            hooks.method(signature).runIn(Action.call(Callback.class, enter, Operand.THIS));
          }
        }
      }
    }
    ClassFile file = new ClassFile(neighbour.getClassLoader(), name, null, writer.toByteArray());
    hooks.weaverOf(file).weave();
    byte[] bytes = file.bytes();
    return Unsafe.getUnsafe()
        .defineClass(null, bytes, 0, bytes.length, file.loader, neighbour.getProtectionDomain());
  }

  private static boolean isLastSignal(Method method) {
    return Flow.Subscriber.class.isAssignableFrom(method.getDeclaringClass())
        && (method.getName().equals("onComplete") || method.getName().equals("onError"));
  }

  private static int folderLength(Class<?> type) {
    return type.getPackageName().isEmpty() ? 0 : type.getPackageName().length() + 1;
  }

  /** A method such as {@code andThen} must build on the wrapper, or its result has no scope. */
  private static boolean composes(Method method) {
    return method.isDefault()
        && method.getDeclaringClass().getPackageName().equals("java.util.function");
  }

  private static void delegate(ClassWriter writer, Class<?> owner, Method method) {
    String descriptor = Type.getMethodDescriptor(method);
    MethodVisitor out =
        writer.visitMethod(Opcodes.ACC_PUBLIC, method.getName(), descriptor, null, null);
    out.visitCode();
    out.visitVarInsn(Opcodes.ALOAD, 0);
    unwrap(out);
    out.visitTypeInsn(Opcodes.CHECKCAST, Transformer.nameOf(owner));
    int slot = 1;
    for (Type type : Type.getArgumentTypes(descriptor)) {
      out.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
      slot += type.getSize();
      if (method.getDeclaringClass() == Comparable.class) {
        unwrap(out);
      }
    }
    out.visitMethodInsn(
        Opcodes.INVOKEINTERFACE, Transformer.nameOf(owner), method.getName(), descriptor, true);
    out.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
    out.visitMaxs(0, 0);
    out.visitEnd();
  }

  private static void unwrap(MethodVisitor out) {
    String descriptor = "(L" + OBJECT + ";)L" + OBJECT + ";";
    out.visitMethodInsn(
        Opcodes.INVOKESTATIC, Transformer.nameOf(Callback.class), "unwrap", descriptor, false);
  }
}
