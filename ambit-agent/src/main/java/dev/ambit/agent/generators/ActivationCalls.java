package dev.ambit.agent.generators;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.MethodInsnNode;

/** The methods of {@code dev.ambit.coroutines.Activation}, which rewritten code calls. */
enum ActivationCalls {
  REFUSE("refuse", "(Ljava/lang/String;)V"),
  POINT("point", "(E)I"),
  SET_POINT("setPoint", "(EI)V"),
  GUARD("guard", "(E)V"),
  BEGIN_EMIT("beginEmit", "(ELjava/lang/Object;)V"),
  BEGIN_EMIT_ALL("beginEmitAll", "(ELjava/lang/Iterable;)V"),
  END_EMIT("endEmit", "(E)Ljava/lang/Object;"),
  NEW_CALLEE("newCallee", "()E"),
  BEGIN_CALL("beginCall", "(EE)V"),
  END_CALL("endCall", "(EE)Z"),
  SAVE_INT("saveInt", "(IEI)V"),
  LOAD_INT("loadInt", "(EI)I"),
  SAVE_LONG("saveLong", "(JEI)V"),
  LOAD_LONG("loadLong", "(EI)J"),
  SAVE_REFERENCE("saveReference", "(Ljava/lang/Object;EI)V"),
  LOAD_REFERENCE("loadReference", "(EI)Ljava/lang/Object;"),
  BOX(
      "box",
      "(Ljava/lang/Object;Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;)Ljava/lang/Object;"),
  CLEAR_REFERENCES("clearReferences", "(EI)V");

  static final String OWNER = "dev/ambit/coroutines/Activation";
  static final String EMITTER_NAME = "dev/ambit/coroutines/Emitter";
  static final Type EMITTER = Type.getObjectType(EMITTER_NAME);

  private final String method;
  private final String descriptor;

  /** In the descriptor, E stands for the emitter's type. */
  ActivationCalls(String method, String descriptor) {
    this.method = method;
    this.descriptor = descriptor.replace("E", "L" + EMITTER_NAME + ";");
  }

  void writeTo(MethodVisitor code) {
    code.visitMethodInsn(Opcodes.INVOKESTATIC, OWNER, method, descriptor, false);
  }

  /** Writes a call whose last arguments are the emitter in a variable, and these constants. */
  void writeTo(InstructionAdapter code, int emitter, int... constants) {
    code.load(emitter, EMITTER);
    for (int constant : constants) {
      code.iconst(constant);
    }
    writeTo(code);
  }

  /** Whether a call is of {@code emit} or {@code emitAll}. */
  static boolean isEmit(MethodInsnNode call) {
    return call.owner.equals(EMITTER_NAME) && call.name.startsWith("emit");
  }
}
