package dev.ambit.agent.generators;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;

/** The code that moves a method's variables, as they are at one point, to its emitter and back. */
final class SavedVariables {
  private record Saved(int variable, Object type, int slot) {
    ActivationCalls choose(
        ActivationCalls reference, ActivationCalls wide, ActivationCalls narrow) {
      return type instanceof String ? reference : VerifierTypes.size(type) == 2 ? wide : narrow;
    }
  }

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

  /** Writes the code that saves, given how many reference slots the whole method uses. */
  void save(InstructionAdapter code, int methodReferences) {
    for (int index = saved.size() - 1; index >= 0; index--) {
      Saved one = saved.get(index);
      code.visitVarInsn(VerifierTypes.opcode(one.type, Opcodes.ILOAD), one.variable);
      if (one.type.equals(Opcodes.FLOAT)) {
        code.invokestatic("java/lang/Float", "floatToRawIntBits", "(F)I", false);
      } else if (one.type.equals(Opcodes.DOUBLE)) {
        code.invokestatic("java/lang/Double", "doubleToRawLongBits", "(D)J", false);
      }
      one.choose(
              ActivationCalls.SAVE_REFERENCE, ActivationCalls.SAVE_LONG, ActivationCalls.SAVE_INT)
          .writeTo(code, emitter, one.slot);
    }
    if (references < methodReferences) {
      ActivationCalls.CLEAR_REFERENCES.writeTo(code, emitter, references);
    }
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

  /** Writes the code that restores. It casts, except to the types that are to be avoided. */
  void restore(InstructionAdapter code, @Nullable DoubtfulTypes avoided) {
    for (Saved one : saved) {
      one.choose(
              ActivationCalls.LOAD_REFERENCE, ActivationCalls.LOAD_LONG, ActivationCalls.LOAD_INT)
          .writeTo(code, emitter, one.slot);
      if (one.type instanceof String name && avoided != null && avoided.contains(name)) {
        avoided.retype(code, name);
      } else if (one.type instanceof String name) {
        code.checkcast(Type.getObjectType(name));
      } else if (one.type.equals(Opcodes.FLOAT)) {
        code.invokestatic("java/lang/Float", "intBitsToFloat", "(I)F", false);
      } else if (one.type.equals(Opcodes.DOUBLE)) {
        code.invokestatic("java/lang/Double", "longBitsToDouble", "(J)D", false);
      }
      code.visitVarInsn(VerifierTypes.opcode(one.type, Opcodes.ISTORE), one.variable);
    }
    for (int variable : nulls) {
      code.aconst(null);
      code.visitVarInsn(Opcodes.ASTORE, variable);
    }
  }
}
