package dev.ambit.agent.generators;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * The types that a method may have values of, and yet not be allowed to name in a cast.
 *
 * <p>A saved reference comes back as an {@code Object}, and the verifier needs its type again. That
 * may be another package's private class, as the type of a {@code var} or of a method's result can
 * be. Only the JVM can tell, since no class is loaded here. So the cast is tried, and if the JVM
 * refuses it the value is put in a box, made for the purpose, whose field has that type: reading a
 * field needs no access to the field's type.
 */
final class DoubtfulTypes {
  private static final String OBJECT = "java/lang/Object";
  private static final String FIELD = "value";

  private final String owner;

  /** The classes that the method's own instructions need access to, and the commonest. */
  private final Set<String> accessible = new HashSet<>(Set.of(OBJECT, "java/lang/String"));

  DoubtfulTypes(String owner, MethodNode method) {
    this.owner = owner;
    accessible.add(ActivationCalls.EMITTER_NAME);
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call) {
        accessible.add(call.owner);
      } else if (instruction instanceof TypeInsnNode typed) {
        accessible.add(typed.desc);
      }
    }
  }

  /** Whether a cast to a class or array type might be refused. */
  boolean contains(String name) {
    Type type = Type.getObjectType(name);
    Type element = type.getSort() == Type.ARRAY ? type.getElementType() : type;
    return element.getSort() == Type.OBJECT
        && !accessible.contains(element.getInternalName())
        && !packageOf(element.getInternalName()).equals(packageOf(owner));
  }

  private static String packageOf(String name) {
    return name.substring(0, name.lastIndexOf('/') + 1);
  }

  /** Writes code that gives the object on the stack a type, without a cast to it. */
  void retype(InstructionAdapter code, String name) {
    String descriptor = Type.getObjectType(name).getDescriptor();
    String box = owner + "$Box$" + descriptor.replace('/', '-').replace('[', '+').replace(";", "");
    String handles = "java/lang/invoke/MethodHandles";
    code.invokestatic(handles, "lookup", "()L" + handles + "$Lookup;", false);
    code.aconst(new String(boxClass(box, descriptor), ISO_8859_1));
    ActivationCalls.BOX.writeTo(code);
    code.checkcast(Type.getObjectType(box));
    code.getfield(box, FIELD, descriptor);
  }

  private static byte[] boxClass(String name, String descriptor) {
    ClassWriter box = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    box.visit(Opcodes.V1_8, Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC, name, null, OBJECT, null);
    box.visitField(Opcodes.ACC_FINAL, FIELD, descriptor, null, null);
    MethodVisitor constructor = box.visitMethod(0, "<init>", "(" + descriptor + ")V", null, null);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT, "<init>", "()V", false);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitVarInsn(Opcodes.ALOAD, 1);
    constructor.visitFieldInsn(Opcodes.PUTFIELD, name, FIELD, descriptor);
    constructor.visitInsn(Opcodes.RETURN);
    constructor.visitMaxs(0, 0);
    return box.toByteArray();
  }
}
