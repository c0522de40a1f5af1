package dev.ambit.agent.generators;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Turns one method into a state machine, in place.
 *
 * <p>The method gains a prologue that switches on the emitter's point, restores the variables saved
 * there, and jumps into the original code. That code keeps its order, its variables' numbers, its
 * handlers and its line numbers, so stack traces, debuggers and coverage probes see what they would
 * have seen. The prologue is outside all its handlers and has no line.
 *
 * <p>At a suspending call the operand stack is first moved to spare variables, so that only
 * variables have to be saved. Then:
 *
 * <pre>
 * an emit:       begin; save; return;  resume: reload the stack; end
 * passing it on: resume: reload the stack; call; if the callee suspended { save; return }
 * </pre>
 *
 * A callee has an emitter of its own, and is resumed by calling it again with the same arguments.
 */
final class StateMachine {
  /** A call at which the method can be suspended, and the types once the stack is spilled. */
  private record Point(
      MethodInsnNode call,
      List<Object> stack,
      List<Object> variables,
      SavedVariables saved,
      boolean guarded,
      LabelNode resume) {}

  private final MethodNode method;
  private final int emitter;
  private final int firstSpare;
  private final List<Object> entryTypes;
  private final BitSet constantParameters;
  private final DoubtfulTypes doubtful;
  private final List<Point> points = new ArrayList<>();
  private int references;

  private StateMachine(String owner, MethodNode method) {
    this.method = method;
    this.emitter = EmitterFlow.emitterVariable(method);
    this.firstSpare = method.maxLocals;
    this.entryTypes = VerifierTypes.atEntry(owner, method);
    this.constantParameters = neverAssigned(method, entryTypes.size());
    this.doubtful = new DoubtfulTypes(owner, method);
  }

  /** Rewrites a method, given its {@linkplain EmitterFlow#suspendingCalls suspending calls}. */
  static void rewrite(String owner, MethodNode method, List<MethodInsnNode> calls) {
    LateConstruction.apply(owner, method, calls);
    Map<AbstractInsnNode, VerifierTypes> types =
        VerifierTypes.before(owner, method, new HashSet<AbstractInsnNode>(calls)::contains);
    StateMachine machine = new StateMachine(owner, method);
    for (MethodInsnNode call : calls) {
      machine.plan(call, VerifierTypes.at(call, types));
    }
    for (int index = 0; index < calls.size(); index++) {
      machine.replaceCall(index + 1, machine.points.get(index));
    }
    method.instructions.insert(machine.prologue());
  }

  private static BitSet neverAssigned(MethodNode method, int parameterSlots) {
    BitSet constant = new BitSet();
    constant.set(0, parameterSlots);
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof IincInsnNode increment) {
        constant.clear(increment.var);
      } else if (instruction instanceof VarInsnNode access
          && access.getOpcode() >= Opcodes.ISTORE) {
        constant.clear(access.var);
      }
    }
    return constant;
  }

  private void plan(MethodInsnNode call, VerifierTypes types) {
    List<Object> stack = types.stack();
    if (ActivationCalls.isEmit(call)) {
      stack = stack.subList(0, stack.size() - 2);
    } else {
      stack.set(calleeIndex(call, stack), ActivationCalls.EMITTER_NAME);
    }
    List<Object> variables = new ArrayList<>();
    for (int variable = 0; variable < firstSpare; variable++) {
      variables.add(
          variable < types.variables().size() ? types.variables().get(variable) : Opcodes.TOP);
    }
    for (Object type : stack) {
      variables.add(type);
      if (VerifierTypes.size(type) == 2) {
        variables.add(Opcodes.TOP);
      }
    }
    SavedVariables saved = new SavedVariables(variables, constantParameters, emitter);
    references = Math.max(references, saved.references());
    points.add(new Point(call, stack, variables, saved, isGuarded(call), new LabelNode()));
  }

  /** Whether the error that closes a generator, thrown at a call, would run a handler. */
  private boolean isGuarded(MethodInsnNode call) {
    for (TryCatchBlockNode block : EmitterFlow.handlersAround(method, call)) {
      if (block.type == null
          || block.type.equals("java/lang/Throwable")
          || block.type.equals("java/lang/Error")) {
        return true;
      }
    }
    return false;
  }

  private static int firstOperand(MethodInsnNode call, List<Object> stack) {
    int receivers = call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
    return stack.size() - Type.getArgumentCount(call.desc) - receivers;
  }

  private static int calleeIndex(MethodInsnNode call, List<Object> stack) {
    return firstOperand(call, stack) + EmitterFlow.emitterOperand(call);
  }

  /** Returns the spare variable for a value on the stack. */
  private int spare(List<Object> stack, int index) {
    int variable = firstSpare;
    for (Object below : stack.subList(0, index)) {
      variable += VerifierTypes.size(below);
    }
    return variable;
  }

  private void replaceCall(int number, Point point) {
    InsnList code =
        ActivationCalls.isEmit(point.call) ? emit(number, point) : passOn(number, point);
    method.instructions.insertBefore(point.call, code);
    method.instructions.remove(point.call);
  }

  private InsnList emit(int number, Point point) {
    InsnList code = new InsnList();
    boolean all = point.call.name.equals("emitAll");
    code.add((all ? ActivationCalls.BEGIN_EMIT_ALL : ActivationCalls.BEGIN_EMIT).instruction());
    code.add(spill(point.stack));
    code.add(suspend(number, point));
    code.add(resume(point));
    code.add(new VarInsnNode(Opcodes.ALOAD, emitter));
    code.add(ActivationCalls.END_EMIT.instruction());
    return code;
  }

  private InsnList passOn(int number, Point point) {
    MethodInsnNode call = point.call;
    int callee = spare(point.stack, calleeIndex(call, point.stack));
    InsnList code = spill(point.stack);
    code.add(ActivationCalls.NEW_CALLEE.instruction());
    code.add(new VarInsnNode(Opcodes.ASTORE, callee));
    code.add(resume(point));
    code.add(withCallee(ActivationCalls.BEGIN_CALL, callee));
    code.add(call.clone(Map.of()));
    code.add(withCallee(ActivationCalls.END_CALL, callee));
    LabelNode returned = new LabelNode();
    code.add(new JumpInsnNode(Opcodes.IFEQ, returned));
    code.add(suspend(number, point));

    List<Object> after = new ArrayList<>(point.stack.subList(0, firstOperand(call, point.stack)));
    Type result = Type.getReturnType(call.desc);
    if (result.getSort() != Type.VOID) {
      after.add(verifierType(result));
    }
    code.add(target(returned, point.variables, after));
    // The next instruction may have a frame too, and one offset cannot have two.
    code.add(new InsnNode(Opcodes.NOP));
    return code;
  }

  private InsnList withCallee(ActivationCalls call, int callee) {
    InsnList code = new InsnList();
    code.add(new VarInsnNode(Opcodes.ALOAD, emitter));
    code.add(new VarInsnNode(Opcodes.ALOAD, callee));
    code.add(call.instruction());
    return code;
  }

  private InsnList spill(List<Object> stack) {
    InsnList code = new InsnList();
    for (int index = 0; index < stack.size(); index++) {
      int store = VerifierTypes.opcode(stack.get(index), Opcodes.ISTORE);
      code.insert(new VarInsnNode(store, spare(stack, index)));
    }
    return code;
  }

  private InsnList suspend(int number, Point point) {
    InsnList code = point.saved.save(references);
    if (point.guarded) {
      code.add(new VarInsnNode(Opcodes.ALOAD, emitter));
      code.add(ActivationCalls.GUARD.instruction());
    }
    code.add(returnAt(number));
    return code;
  }

  private InsnList resume(Point point) {
    InsnList code = target(point.resume, point.variables, List.of());
    for (int index = 0; index < point.stack.size(); index++) {
      int load = VerifierTypes.opcode(point.stack.get(index), Opcodes.ILOAD);
      code.add(new VarInsnNode(load, spare(point.stack, index)));
    }
    return code;
  }

  /** Returns code that records a point and returns a value that the caller will ignore. */
  private InsnList returnAt(int number) {
    InsnList code = SavedVariables.call(emitter, ActivationCalls.SET_POINT, number);
    Type result = Type.getReturnType(method.desc);
    code.add(
        new InsnNode(
            switch (result.getSort()) {
              case Type.VOID -> Opcodes.NOP;
              case Type.LONG -> Opcodes.LCONST_0;
              case Type.FLOAT -> Opcodes.FCONST_0;
              case Type.DOUBLE -> Opcodes.DCONST_0;
              case Type.OBJECT, Type.ARRAY -> Opcodes.ACONST_NULL;
              default -> Opcodes.ICONST_0;
            }));
    code.add(new InsnNode(result.getOpcode(Opcodes.IRETURN)));
    return code;
  }

  private InsnList prologue() {
    LabelNode probe = new LabelNode();
    LabelNode[] cases = new LabelNode[points.size() + 1];
    for (int number = 0; number < cases.length; number++) {
      cases[number] = new LabelNode();
    }
    InsnList code = new InsnList();
    code.add(new VarInsnNode(Opcodes.ALOAD, emitter));
    code.add(ActivationCalls.POINT.instruction());
    code.add(new TableSwitchInsnNode(0, points.size(), probe, cases));
    code.add(target(probe, entryTypes, List.of()));
    code.add(returnAt(0));
    for (int index = 0; index < points.size(); index++) {
      code.add(target(cases[index + 1], entryTypes, List.of()));
      code.add(restore(points.get(index)));
    }
    code.add(target(cases[0], entryTypes, List.of()));
    code.add(new InsnNode(Opcodes.NOP));
    return code;
  }

  /** Returns code that restores a point's variables and jumps there; see {@link DoubtfulTypes}. */
  private InsnList restore(Point point) {
    InsnList code = point.saved.restore(null);
    code.add(new JumpInsnNode(Opcodes.GOTO, point.resume));
    if (point.saved.hasAnyOf(doubtful)) {
      LabelNode start = new LabelNode();
      LabelNode refused = new LabelNode();
      String error = "java/lang/IllegalAccessError";
      method.tryCatchBlocks.add(new TryCatchBlockNode(start, refused, refused, error));
      List<Object> untouched = new ArrayList<>();
      for (int variable = 0; variable < entryTypes.size(); variable++) {
        untouched.add(constantParameters.get(variable) ? entryTypes.get(variable) : Opcodes.TOP);
      }
      code.insert(start);
      code.add(target(refused, untouched, List.of(error)));
      code.add(new InsnNode(Opcodes.POP));
      code.add(point.saved.restore(doubtful));
      code.add(new JumpInsnNode(Opcodes.GOTO, point.resume));
    }
    return code;
  }

  /** Returns a label with the frame that a jump to it needs. */
  private static InsnList target(LabelNode label, List<Object> variables, List<Object> stack) {
    Object[] packed = VerifierTypes.pack(variables).toArray();
    InsnList code = new InsnList();
    code.add(label);
    code.add(new FrameNode(Opcodes.F_NEW, packed.length, packed, stack.size(), stack.toArray()));
    return code;
  }

  private static Object verifierType(Type type) {
    return switch (type.getSort()) {
      case Type.LONG -> Opcodes.LONG;
      case Type.FLOAT -> Opcodes.FLOAT;
      case Type.DOUBLE -> Opcodes.DOUBLE;
      case Type.OBJECT, Type.ARRAY -> type.getInternalName();
      default -> Opcodes.INTEGER;
    };
  }
}
