package dev.ambit.agent.generators;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes {@code new Foo(out.emit(x))} suspendable. The JVM lets no code store an object whose
 * constructor has not run, so null stands in for it while the arguments are evaluated, and it is
 * allocated just before the constructor. The first {@code NEW} stays, with its result dropped,
 * because it decides when the class is initialised.
 */
final class LateConstruction {
  private LateConstruction() {}

  /** Postpones each allocation that is pending at one of the calls. */
  static void apply(String owner, MethodNode method, List<MethodInsnNode> calls) {
    Map<Label, AbstractInsnNode> allocations = labelAllocations(method);
    Set<AbstractInsnNode> suspending = new HashSet<>(calls);
    Map<AbstractInsnNode, VerifierTypes> types =
        VerifierTypes.before(owner, method, at -> suspending.contains(at) || isConstructor(at));
    Set<Object> pending = new HashSet<>();
    for (MethodInsnNode call : calls) {
      pending.addAll(VerifierTypes.at(call, types).unconstructed());
    }
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction instanceof FrameNode frame) {
        frame.local.replaceAll(type -> isPending(type, pending) ? Opcodes.NULL : type);
        frame.stack.replaceAll(type -> isPending(type, pending) ? Opcodes.NULL : type);
      } else if (isConstructor(instruction) && types.containsKey(instruction)) {
        allocateAt(method, (MethodInsnNode) instruction, types.get(instruction).stack(), pending);
      }
    }
    for (Object label : pending) {
      InsnList standIn = new InsnList();
      standIn.add(new InsnNode(Opcodes.POP));
      standIn.add(new InsnNode(Opcodes.ACONST_NULL));
      method.instructions.insert(allocations.get((Label) label), standIn);
    }
  }

  /** Returns each {@code NEW} by the label that stands for its object, adding those that lack. */
  private static Map<Label, AbstractInsnNode> labelAllocations(MethodNode method) {
    Map<Label, AbstractInsnNode> allocations = new HashMap<>();
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction.getOpcode() == Opcodes.NEW) {
        method.instructions.insertBefore(instruction, new LabelNode());
        for (AbstractInsnNode before = instruction.getPrevious();
            before != null && before.getOpcode() < 0;
            before = before.getPrevious()) {
          if (before instanceof LabelNode label) {
            allocations.put(label.getLabel(), instruction);
          }
        }
      }
    }
    return allocations;
  }

  private static boolean isConstructor(AbstractInsnNode instruction) {
    return instruction instanceof MethodInsnNode call && call.name.equals("<init>");
  }

  private static boolean isPending(Object frameType, Set<Object> pending) {
    return frameType instanceof LabelNode label && pending.contains(label.getLabel());
  }

  private static void allocateAt(
      MethodNode method, MethodInsnNode constructor, List<Object> stack, Set<Object> pending) {
    int receiver = stack.size() - Type.getArgumentCount(constructor.desc) - 1;
    Object object = stack.get(receiver);
    if (!pending.contains(object)) {
      return;
    }
    boolean used = receiver > 0 && stack.get(receiver - 1).equals(object);
    InsnList code = new InsnList();
    InsnList arguments = new InsnList();
    int variable = method.maxLocals;
    for (int index = stack.size() - 1; index > receiver; index--) {
      Object type = stack.get(index);
      code.add(new VarInsnNode(VerifierTypes.opcode(type, Opcodes.ISTORE), variable));
      arguments.insert(new VarInsnNode(VerifierTypes.opcode(type, Opcodes.ILOAD), variable));
      variable += VerifierTypes.size(type);
    }
    code.add(new InsnNode(used ? Opcodes.POP2 : Opcodes.POP));
    code.add(new TypeInsnNode(Opcodes.NEW, constructor.owner));
    if (used) {
      code.add(new InsnNode(Opcodes.DUP));
    }
    code.add(arguments);
    method.instructions.insertBefore(constructor, code);
  }
}
