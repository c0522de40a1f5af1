package dev.ambit.agent.audit;

import dev.ambit.agent.weave.Transformer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Turns {@code listeners.forEach(Listener::changed)} into the same with a lambda. No agent is shown
 * the class of a method reference, so its call could not be watched.
 */
final class MethodReferences {
  private MethodReferences() {}

  /** Returns whether the class has changed. */
  static boolean bridge(ClassNode type, @Nullable ClassLoader loader, CallbackTypes callbacks) {
    List<MethodNode> bridges = new ArrayList<>();
    boolean isInterface = (type.access & Opcodes.ACC_INTERFACE) != 0;
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        // A serializable lambda has another factory, and checks the name of what it calls.
        if (instruction instanceof InvokeDynamicInsnNode factory
            && factory.bsm.getName().equals("metafactory")
            && factory.bsmArgs[1] instanceof Handle target
            && (runsATask(target)
                || (target.getTag() == Opcodes.H_INVOKEINTERFACE
                    && callbacks.has(loader, target.getOwner())))) {
          MethodNode bridge = write("ambit$audit$" + bridges.size(), factory, target);
          bridges.add(bridge);
          factory.bsmArgs[1] =
              new Handle(Opcodes.H_INVOKESTATIC, type.name, bridge.name, bridge.desc, isInterface);
        }
      }
    }
    return type.methods.addAll(bridges);
  }

  /** The agent has pointed {@code Runnable::run} at a helper by now. */
  private static boolean runsATask(Handle target) {
    return target.getOwner().startsWith(Transformer.SHARED)
        && target.getTag() == Opcodes.H_INVOKESTATIC
        && target.getDesc().equals("(Ljava/lang/Runnable;)V");
  }

  private static MethodNode write(String name, InvokeDynamicInsnNode factory, Handle target) {
    List<Type> parameters = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(target.getDesc())));
    boolean isStatic = runsATask(target);
    if (!isStatic) {
      // What a reference captures must have exactly the parameter's type.
      Type[] captured = Type.getArgumentTypes(factory.desc);
      parameters.add(0, captured.length > 0 ? captured[0] : Type.getObjectType(target.getOwner()));
    }
    Type result = Type.getReturnType(target.getDesc());
    String descriptor = Type.getMethodDescriptor(result, parameters.toArray(new Type[0]));
    int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
    MethodNode bridge = new MethodNode(access, name, descriptor, null, null);
    if (isStatic) {
      String calls = Type.getInternalName(AuditCalls.class);
      bridge.visitVarInsn(Opcodes.ALOAD, 0);
      bridge.visitMethodInsn(
          Opcodes.INVOKESTATIC, calls, "calling", "(Ljava/lang/Object;)V", false);
    }
    int slot = 0;
    for (Type parameter : parameters) {
      bridge.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), slot);
      slot += parameter.getSize();
    }
    int opcode = isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKEINTERFACE;
    bridge.visitMethodInsn(
        opcode, target.getOwner(), target.getName(), target.getDesc(), !isStatic);
    bridge.visitInsn(result.getOpcode(Opcodes.IRETURN));
    return bridge;
  }
}
