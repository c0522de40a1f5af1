package dev.ambit.agent.workers;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * One method's calls and paths. A path never passes through an exception's handler, so a retry that
 * goes round only after a failure is no loop here.
 */
final class Code {
  /**
   * One call instruction.
   *
   * @param at its place among the instructions
   * @param ordinal its place among the calls
   */
  record Call(Code in, MethodInsnNode node, CallKind kind, int at, int ordinal) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other == this;
    }

    @Override
    public int hashCode() {
      return at;
    }
  }

  final MethodNode method;
  final AbstractInsnNode[] instructions;
  final List<Call> calls = new ArrayList<>();

  private final List<@Nullable List<Integer>> successors;

  /** Whether variable 0 is the object. Kotlin and Scala pass it to their lambdas as a parameter. */
  private final boolean hasThis;

  Code(String type, MethodNode method) {
    this.method = method;
    hasThis =
        !isStatic()
            || (method.desc.startsWith("(L" + type + ";")
                && (method.name.contains("$lambda") || method.name.startsWith("$anonfun")));
    instructions = method.instructions.toArray();
    successors = new ArrayList<>(Collections.nCopies(instructions.length, null));
    for (int at = 0; at < instructions.length; at++) {
      if (instructions[at] instanceof MethodInsnNode call) {
        calls.add(new Call(this, call, CallKind.of(call), at, calls.size()));
      }
    }
  }

  boolean isStatic() {
    return (method.access & Opcodes.ACC_STATIC) != 0;
  }

  boolean isThis(@Nullable AbstractInsnNode value) {
    return value instanceof VarInsnNode variable && variable.var == 0 && hasThis;
  }

  /** Returns whether it hands back no object, and so is not fetching one for its caller. */
  boolean returnsNothing() {
    for (AbstractInsnNode instruction : instructions) {
      if (instruction.getOpcode() == Opcodes.ARETURN && !isFixed(instruction.getPrevious(), true)) {
        return false;
      }
    }
    return !method.name.startsWith("<");
  }

  /** A {@code finally} block makes a method keep its result in a variable. */
  private boolean isFixed(AbstractInsnNode value, boolean followVariable) {
    int opcode = value.getOpcode();
    if (value instanceof MethodInsnNode boxing) {
      return boxing.name.equals("valueOf") && isFixed(value.getPrevious(), false);
    }
    if (!(value instanceof VarInsnNode load) || !followVariable) {
      return opcode == Opcodes.GETSTATIC || (opcode > Opcodes.NOP && opcode <= Opcodes.LDC);
    }
    // The latest store is the one that counts, unless a loop lies between.
    for (int at = method.instructions.indexOf(load) - 1; at > 0; at--) {
      if (instructions[at] instanceof JumpInsnNode jump && indexOf(jump.label) < at) {
        return false;
      }
      if (instructions[at] instanceof VarInsnNode store && store.var == load.var) {
        return store.getOpcode() == Opcodes.ASTORE && isFixed(store.getPrevious(), false);
      }
    }
    return false;
  }

  private int indexOf(LabelNode label) {
    return method.instructions.indexOf(label);
  }

  List<Integer> successors(int at) {
    List<Integer> known = successors.get(at);
    if (known == null) {
      known = findSuccessors(at);
      successors.set(at, known);
    }
    return known;
  }

  private List<Integer> findSuccessors(int at) {
    AbstractInsnNode instruction = instructions[at];
    int opcode = instruction.getOpcode();
    List<LabelNode> targets = new ArrayList<>(1);
    List<Integer> next = new ArrayList<>(2);
    if (instruction instanceof JumpInsnNode jump) {
      targets.add(jump.label);
    } else if (instruction instanceof TableSwitchInsnNode table) {
      targets.addAll(table.labels);
      targets.add(table.dflt);
    } else if (instruction instanceof LookupSwitchInsnNode lookup) {
      targets.addAll(lookup.labels);
      targets.add(lookup.dflt);
    }
    boolean stops =
        opcode == Opcodes.ATHROW || (opcode >= Opcodes.GOTO && opcode <= Opcodes.RETURN);
    if (!stops && at + 1 < instructions.length) {
      next.add(at + 1);
    }
    for (LabelNode target : targets) {
      next.add(indexOf(target));
    }
    return next;
  }

  /** Returns what can be reached from an instruction, itself included, without entering a wall. */
  BitSet reachable(int from, BitSet walls) {
    BitSet seen = new BitSet();
    Deque<Integer> open = new ArrayDeque<>(List.of(from));
    while (!open.isEmpty()) {
      int at = open.pop();
      if (!seen.get(at) && !walls.get(at)) {
        seen.set(at);
        open.addAll(successors(at));
      }
    }
    return seen;
  }

  boolean returnsIn(BitSet reached) {
    for (int at = reached.nextSetBit(0); at >= 0; at = reached.nextSetBit(at + 1)) {
      int opcode = instructions[at].getOpcode();
      if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        return true;
      }
    }
    return false;
  }

  /** Returns the instructions of each loop. Loops that begin at one place count as one. */
  List<BitSet> loops() {
    int[] ends = new int[instructions.length];
    for (int at = 0; at < instructions.length; at++) {
      if (instructions[at] instanceof JumpInsnNode jump && indexOf(jump.label) < at) {
        ends[indexOf(jump.label)] = at;
      }
    }
    List<BitSet> loops = new ArrayList<>(0);
    for (int head = 0; head < ends.length; head++) {
      // An inner loop that comes last leaves by a jump to the outer one's head, before its own
      // body.
      int end = ends[head];
      for (int inner = head + 1; inner < end; inner++) {
        end = Math.max(end, ends[inner]);
      }
      BitSet loop = end == 0 ? null : loopFrom(head, end);
      if (loop != null && loop.get(head)) {
        loops.add(loop);
      }
    }
    return loops;
  }

  private BitSet loopFrom(int head, int end) {
    BitSet outside = new BitSet();
    outside.set(0, head);
    outside.set(end + 1, instructions.length + 1);
    BitSet start = new BitSet();
    start.set(head);
    return leadingTo(start, reachable(head, outside));
  }

  /** Returns those of some instructions from which a path among them leads on to a goal. */
  BitSet leadingTo(BitSet goals, BitSet among) {
    BitSet leading = new BitSet();
    for (int size = -1; size != leading.cardinality(); ) {
      size = leading.cardinality();
      for (int at = among.length() - 1; at >= 0; at = among.previousSetBit(at - 1)) {
        for (int next : successors(at)) {
          if (goals.get(next) || leading.get(next)) {
            leading.set(at);
          }
        }
      }
    }
    return leading;
  }

  /** Returns whether a call is made under a monitor or a lock that this method takes. */
  boolean isLocked(Call call) {
    boolean locks = false;
    for (int at = 0; at < call.at; at++) {
      locks |=
          instructions[at].getOpcode() == Opcodes.MONITORENTER
              || (instructions[at] instanceof MethodInsnNode other
                  && other.name.startsWith("lock"));
    }
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      if (locks
          && block.type == null
          && indexOf(block.start) < call.at
          && call.at < indexOf(block.end)) {
        return true;
      }
    }
    return (method.access & Opcodes.ACC_SYNCHRONIZED) != 0;
  }

  /** Returns the instruction that loads a call's receiver, if the code in between is plain. */
  @Nullable AbstractInsnNode receiverOf(Call call) {
    return argumentOf(call, -1);
  }

  /** As {@link #receiverOf}, for an argument. */
  @Nullable AbstractInsnNode argumentOf(Call call, int index) {
    int above = Type.getArgumentCount(call.node.desc) - 1 - index;
    for (int at = call.at - 1; at >= 0; at--) {
      AbstractInsnNode instruction = instructions[at];
      int opcode = instruction.getOpcode();
      boolean converts =
          opcode == Opcodes.CHECKCAST || (opcode >= Opcodes.I2L && opcode <= Opcodes.I2S);
      if (above == 0 && opcode >= 0 && !converts) {
        return instruction;
      }
      if (instruction instanceof MethodInsnNode inner) {
        boolean constructs = inner.name.equals("<init>");
        above += Type.getArgumentCount(inner.desc) - (constructs ? 0 : 1);
        above += opcode == Opcodes.INVOKESTATIC ? 0 : 1;
      } else if (instruction instanceof InvokeDynamicInsnNode made) {
        above += Type.getArgumentCount(made.desc) - 1;
      } else if (opcode >= Opcodes.IADD && opcode <= Opcodes.DREM) {
        above++;
      } else if (pushes(opcode)) {
        above--;
      } else if (opcode >= 0 && opcode != Opcodes.GETFIELD && !converts) {
        return null;
      }
    }
    return null;
  }

  private static boolean pushes(int opcode) {
    return (opcode >= Opcodes.ACONST_NULL && opcode <= Opcodes.ALOAD)
        || opcode == Opcodes.GETSTATIC
        || opcode == Opcodes.NEW
        || opcode == Opcodes.DUP;
  }

  /** Names the variable, field or getter that a call's receiver comes from; empty if unknown. */
  String originOf(Call call) {
    AbstractInsnNode load = receiverOf(call);
    if (load instanceof VarInsnNode variable) {
      return Integer.toString(variable.var);
    }
    if (load instanceof FieldInsnNode field) {
      return field.name;
    }
    return load instanceof MethodInsnNode getter ? getter.name : "";
  }

  /** Returns whether a call's receiver is a variable that this method fills with a new object. */
  boolean makesReceiverOf(Call call) {
    if (receiverOf(call) instanceof VarInsnNode variable) {
      for (Call other : calls) {
        if (other.node.name.equals("<init>") && variableFilledBy(other) == variable.var) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns the variable that a call's result is stored in, or -1. */
  int variableFilledBy(Call call) {
    AbstractInsnNode next = call.node.getNext();
    while (next != null
        && (next.getOpcode() == Opcodes.CHECKCAST || next.getOpcode() == Opcodes.DUP)) {
      next = next.getNext();
    }
    return next instanceof VarInsnNode store && store.getOpcode() == Opcodes.ASTORE
        ? store.var
        : -1;
  }

  /** Returns whether either of two calls can follow the other. */
  boolean onOnePath(Call one, Call other) {
    return reachable(one.at, new BitSet()).get(other.at)
        || reachable(other.at, new BitSet()).get(one.at);
  }

  /**
   * Returns whether what a take gives is then run or submitted, as the kind says: itself, or in a
   * task that is made of nothing but it and this object.
   */
  boolean handsOn(Call take, CallKind kind) {
    int taken = variableFilledBy(take);
    for (Call call : calls) {
      AbstractInsnNode target = call.kind == kind ? receiverOf(call) : null;
      boolean uses = false;
      boolean alone = target != null;
      for (AbstractInsnNode at = call.node; alone && at != target; ) {
        at = at.getPrevious();
        boolean given = at != target || call.kind == CallKind.RUN;
        if (at == take.node) {
          return true;
        }
        if (given && at instanceof VarInsnNode load && !isThis(load)) {
          uses = true;
          alone = load.var == taken;
        }
      }
      if (uses && alone) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether a call's result goes on to some real work, as its object or last argument. */
  boolean givesAway(Call source) {
    int variable = variableFilledBy(source);
    for (Call call : calls) {
      boolean works = call.kind == CallKind.OTHER || call.kind == CallKind.SUBMIT;
      boolean isObject =
          receiverOf(call) instanceof VarInsnNode load
              && load.var == variable
              && call.node.desc.endsWith(")V");
      if (works && call.at > source.at && (isObject || passes(call, variable))) {
        return true;
      }
    }
    return handsOn(source, CallKind.SUBMIT);
  }

  /** Returns whether a variable is the last argument of a call. */
  boolean passes(Call call, int variable) {
    return call.node.getPrevious() instanceof VarInsnNode load && load.var == variable;
  }

  /** Returns whether what a call takes is always put back, as what is borrowed from a pool is. */
  boolean putsBack(Call take) {
    int taken = variableFilledBy(take);
    BitSet walls = new BitSet();
    for (Call call : calls) {
      if (call.kind == CallKind.PUT
          && passes(call, taken)
          && originOf(call).equals(originOf(take))) {
        walls.set(call.at);
      }
    }
    if (walls.isEmpty()) {
      return false;
    }
    // Where nothing was taken there is nothing to put back.
    for (int at = take.at + 1; at < instructions.length; at++) {
      int opcode = instructions[at].getOpcode();
      if (instructions[at - 1] instanceof VarInsnNode variable && variable.var == taken) {
        if (opcode == Opcodes.IFNONNULL) {
          walls.set(at + 1);
        } else if (opcode == Opcodes.IFNULL) {
          walls.set(indexOf(((JumpInsnNode) instructions[at]).label));
        }
      }
    }
    BitSet keeping = reachable(take.at + 1, walls);
    return !keeping.get(take.at) && !returnsIn(keeping);
  }
}
