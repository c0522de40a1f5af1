package dev.ambit.agent.generators;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The code that moves a method's variables, as they are at one point, to its emitter and back. */
final class SavedVariables {
  private record Saved(int variable, Object type, int slot) {}

  private final int emitter;
  private final List<Saved> saved = new ArrayList<>();
  private final List<Integer> nulls = new ArrayList<>();
  private int references;

  /**
   * @param types each variable's type, by slot
   * @param constant the parameters that are never assigned, which each call brings again
   */
  SavedVariables(List<Object> types, BitSet constant, int emitter) {
    this.emitter = emitter;
    int ints = 0;
    for (int variable = 0; variable < types.size(); variable++) {
      Object type = types.get(variable);
      if (constant.get(variable) || type.equals(Opcodes.TOP)) {
        continue;
      }
      if (type.equals(Opcodes.NULL)) {
        nulls.add(variable);
      } else if (type instanceof String) {
        saved.add(new Saved(variable, type, references++));
      } else {
        saved.add(new Saved(variable, type, ints));
        ints += VerifierTypes.size(type);
      }
    }
  }

  /** Returns how many reference slots this point uses. */
  int references() {
    return references;
  }

  /** Returns the code that saves, given how many reference slots the whole method uses. */
  InsnList save(int methodReferences) {
    InsnList code = new InsnList();
    for (int index = saved.size() - 1; index >= 0; index--) {
      Saved one = saved.get(index);
      code.add(new VarInsnNode(VerifierTypes.opcode(one.type, Opcodes.ILOAD), one.variable));
      if (one.type.equals(Opcodes.FLOAT)) {
        code.add(convert("java/lang/Float", "floatToRawIntBits", "(F)I"));
      } else if (one.type.equals(Opcodes.DOUBLE)) {
        code.add(convert("java/lang/Double", "doubleToRawLongBits", "(D)J"));
      }
      code.add(
          call(
              one.type instanceof String
                  ? ActivationCalls.SAVE_REFERENCE
                  : isWide(one) ? ActivationCalls.SAVE_LONG : ActivationCalls.SAVE_INT,
              one.slot));
    }
    if (references < methodReferences) {
      code.add(call(ActivationCalls.CLEAR_REFERENCES, references));
    }
    return code;
  }

  /** Whether any saved reference is of one of the given types. */
  boolean hasAnyOf(DoubtfulTypes doubtful) {
    for (Saved one : saved) {
      if (one.type instanceof String name && doubtful.contains(name)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the code that restores. It casts, except to the types that are to be avoided. */
  InsnList restore(@Nullable DoubtfulTypes avoided) {
    InsnList code = new InsnList();
    for (Saved one : saved) {
      if (one.type instanceof String name) {
        code.add(call(ActivationCalls.LOAD_REFERENCE, one.slot));
        if (avoided != null && avoided.contains(name)) {
          code.add(avoided.retype(name));
        } else {
          code.add(new TypeInsnNode(Opcodes.CHECKCAST, name));
        }
      } else {
        code.add(
            call(isWide(one) ? ActivationCalls.LOAD_LONG : ActivationCalls.LOAD_INT, one.slot));
      }
      if (one.type.equals(Opcodes.FLOAT)) {
        code.add(convert("java/lang/Float", "intBitsToFloat", "(I)F"));
      } else if (one.type.equals(Opcodes.DOUBLE)) {
        code.add(convert("java/lang/Double", "longBitsToDouble", "(J)D"));
      }
      code.add(new VarInsnNode(VerifierTypes.opcode(one.type, Opcodes.ISTORE), one.variable));
    }
    for (int variable : nulls) {
      code.add(new InsnNode(Opcodes.ACONST_NULL));
      code.add(new VarInsnNode(Opcodes.ASTORE, variable));
    }
    return code;
  }

  private InsnList call(ActivationCalls method, int number) {
    return call(emitter, method, number);
  }

  /** Returns a call whose last arguments are the emitter and a constant. */
  static InsnList call(int emitter, ActivationCalls method, int number) {
    InsnList code = new InsnList();
    code.add(new VarInsnNode(Opcodes.ALOAD, emitter));
    code.add(number <= 5 ? new InsnNode(Opcodes.ICONST_0 + number) : new LdcInsnNode(number));
    code.add(method.instruction());
    return code;
  }

  private static boolean isWide(Saved one) {
    return VerifierTypes.size(one.type) == 2;
  }

  private static AbstractInsnNode convert(String owner, String name, String descriptor) {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
  }
}
