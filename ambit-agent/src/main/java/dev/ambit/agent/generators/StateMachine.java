package dev.ambit.agent.generators;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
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
      Label resume) {}

  private final MethodNode method;
  private final int emitter;
  private final int firstSpare;
  private final List<Object> entryTypes;
  private final BitSet constantParameters;
  private final DoubtfulTypes doubtful;
  private final List<Point> points = new ArrayList<>();
  private int references;

  /** What has been written, and not yet moved into the method. */
  private final MethodNode written = new MethodNode(Opcodes.ASM9, 0, "", "()V", null, null);

  private final InstructionAdapter code = new InstructionAdapter(written);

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
    machine.prologue();
    method.instructions.insert(machine.written.instructions);
    method.tryCatchBlocks.addAll(machine.written.tryCatchBlocks);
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
    points.add(new Point(call, stack, variables, saved, isGuarded(call), new Label()));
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
    if (ActivationCalls.isEmit(point.call)) {
      emit(number, point);
    } else {
      passOn(number, point);
    }
    method.instructions.insertBefore(point.call, written.instructions);
    method.instructions.remove(point.call);
  }

  private void emit(int number, Point point) {
    boolean all = point.call.name.equals("emitAll");
    (all ? ActivationCalls.BEGIN_EMIT_ALL : ActivationCalls.BEGIN_EMIT).writeTo(code);
    spill(point.stack);
    suspend(number, point);
    resume(point);
    ActivationCalls.END_EMIT.writeTo(code, emitter);
  }

  private void passOn(int number, Point point) {
    MethodInsnNode call = point.call;
    int callee = spare(point.stack, calleeIndex(call, point.stack));
    spill(point.stack);
    ActivationCalls.NEW_CALLEE.writeTo(code);
    code.store(callee, ActivationCalls.EMITTER);
    resume(point);
    code.load(emitter, ActivationCalls.EMITTER);
    ActivationCalls.BEGIN_CALL.writeTo(code, callee);
    call.accept(code);
    code.load(emitter, ActivationCalls.EMITTER);
    ActivationCalls.END_CALL.writeTo(code, callee);
    Label returned = new Label();
    code.ifeq(returned);
    suspend(number, point);

    List<Object> after = new ArrayList<>(point.stack.subList(0, firstOperand(call, point.stack)));
    Type result = Type.getReturnType(call.desc);
    if (result.getSort() != Type.VOID) {
      after.add(verifierType(result));
    }
    target(returned, point.variables, after.toArray());
    // The next instruction may have a frame too, and one offset cannot have two.
    code.nop();
  }

  private void spill(List<Object> stack) {
    for (int index = stack.size() - 1; index >= 0; index--) {
      code.visitVarInsn(
          VerifierTypes.opcode(stack.get(index), Opcodes.ISTORE), spare(stack, index));
    }
  }

  private void suspend(int number, Point point) {
    point.saved.save(code, references);
    if (point.guarded) {
      ActivationCalls.GUARD.writeTo(code, emitter);
    }
    returnAt(number);
  }

  private void resume(Point point) {
    target(point.resume, point.variables);
    for (int index = 0; index < point.stack.size(); index++) {
      int load = VerifierTypes.opcode(point.stack.get(index), Opcodes.ILOAD);
      code.visitVarInsn(load, spare(point.stack, index));
    }
  }

  /** Records a point, and returns a value that the caller will ignore. */
  private void returnAt(int number) {
    ActivationCalls.SET_POINT.writeTo(code, emitter, number);
    Type result = Type.getReturnType(method.desc);
    switch (result.getSort()) {
      case Type.VOID -> code.nop();
      case Type.LONG -> code.lconst(0);
      case Type.FLOAT -> code.fconst(0);
      case Type.DOUBLE -> code.dconst(0);
      case Type.OBJECT, Type.ARRAY -> code.aconst(null);
      default -> code.iconst(0);
    }
    code.areturn(result);
  }

  private void prologue() {
    Label probe = new Label();
    Label[] cases = new Label[points.size() + 1];
    Arrays.setAll(cases, number -> new Label());
    ActivationCalls.POINT.writeTo(code, emitter);
    code.tableswitch(0, points.size(), probe, cases);
    target(probe, entryTypes);
    returnAt(0);
    for (int index = 0; index < points.size(); index++) {
      target(cases[index + 1], entryTypes);
      restore(points.get(index), cases[index + 1]);
    }
    target(cases[0], entryTypes);
    code.nop();
  }

  /** Restores a point's variables, from a label on, and jumps there; see {@link DoubtfulTypes}. */
  private void restore(Point point, Label start) {
    point.saved.restore(code, null);
    code.goTo(point.resume);
    if (point.saved.hasAnyOf(doubtful)) {
      Label refused = new Label();
      String error = "java/lang/IllegalAccessError";
      code.visitTryCatchBlock(start, refused, refused, error);
      List<Object> untouched = new ArrayList<>();
      for (int variable = 0; variable < entryTypes.size(); variable++) {
        untouched.add(constantParameters.get(variable) ? entryTypes.get(variable) : Opcodes.TOP);
      }
      target(refused, untouched, error);
      code.pop();
      point.saved.restore(code, doubtful);
      code.goTo(point.resume);
    }
  }

  /** Places a label, with the frame that a jump to it needs. */
  private void target(Label label, List<Object> variables, Object... stack) {
    Object[] packed = VerifierTypes.pack(variables).toArray();
    code.mark(label);
    code.visitFrame(Opcodes.F_NEW, packed.length, packed, stack.length, stack);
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
