package dev.ambit.agent.generators;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The types that the JVM's verifier sees just before an instruction, in the notation of ASM's
 * frames. They follow from the class's own stack maps, so no other class is loaded to find them.
 *
 * @param variables one entry for each slot; a long or a double is followed by {@code TOP}
 * @param stack one entry for each value, the deepest first
 */
record VerifierTypes(List<Object> variables, List<Object> stack) {
  /** Returns the types before each reachable instruction of interest. */
  static Map<AbstractInsnNode, VerifierTypes> before(
      String owner, MethodNode method, Predicate<AbstractInsnNode> ofInterest) {
    Map<AbstractInsnNode, VerifierTypes> found = new HashMap<>();
    AnalyzerAdapter verifier = start(owner, method);
    for (AbstractInsnNode instruction : method.instructions) {
      if (verifier.locals != null && ofInterest.test(instruction)) {
        found.put(
            instruction, new VerifierTypes(new ArrayList<>(verifier.locals), pack(verifier.stack)));
      }
      instruction.accept(verifier);
    }
    return found;
  }

  /** Looks up an instruction that is known to be reachable. */
  static VerifierTypes at(AbstractInsnNode reachable, Map<AbstractInsnNode, VerifierTypes> found) {
    return Objects.requireNonNull(found.get(reachable), "the class has no stack maps");
  }

  /** Returns the types of the receiver and the parameters. */
  static List<Object> atEntry(String owner, MethodNode method) {
    return start(owner, method).locals;
  }

  private static AnalyzerAdapter start(String owner, MethodNode method) {
    return new AnalyzerAdapter(owner, method.access, method.name, method.desc, null);
  }

  /** Turns one entry for each slot into one for each value. */
  static List<Object> pack(List<Object> slots) {
    List<Object> values = new ArrayList<>();
    for (int slot = 0; slot < slots.size(); slot += size(slots.get(slot))) {
      values.add(slots.get(slot));
    }
    return values;
  }

  static int size(Object type) {
    return Opcodes.LONG.equals(type) || Opcodes.DOUBLE.equals(type) ? 2 : 1;
  }

  /** Returns the counterpart for a type of {@code ILOAD} or {@code ISTORE}. */
  static int opcode(Object type, int intOpcode) {
    int offset =
        List.<Object>of(Opcodes.INTEGER, Opcodes.LONG, Opcodes.FLOAT, Opcodes.DOUBLE).indexOf(type);
    return intOpcode + (offset < 0 ? Opcodes.ALOAD - Opcodes.ILOAD : offset);
  }

  /** Returns the objects here whose constructor has not been called, as their labels. */
  List<Label> unconstructed() {
    List<Label> labels = new ArrayList<>();
    for (List<Object> types : List.of(variables, stack)) {
      for (Object type : types) {
        if (type instanceof Label label) {
          labels.add(label);
        }
      }
    }
    return labels;
  }
}
