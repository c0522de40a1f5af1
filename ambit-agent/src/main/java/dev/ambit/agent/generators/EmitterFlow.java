package dev.ambit.agent.generators;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Follows a method's emitter through its variables and operand stack, to find the calls at which
 * the method can be suspended, and to refuse every other use.
 */
final class EmitterFlow extends BasicInterpreter {
  private static final BasicValue EMITTER = new BasicValue(ActivationCalls.EMITTER);

  /** The emitter on some paths and something else on others. */
  private static final BasicValue PERHAPS = new BasicValue(Type.getObjectType("perhaps"));

  private final int emitterVariable;

  private EmitterFlow(int emitterVariable) {
    super(Opcodes.ASM9);
    this.emitterVariable = emitterVariable;
  }

  /** Returns the calls of the emitter, and those that pass it on, in order. */
  static List<MethodInsnNode> suspendingCalls(String owner, MethodNode method) {
    int emitterVariable = emitterVariable(method);
    Frame<BasicValue>[] frames;
    try {
      frames = new Analyzer<>(new EmitterFlow(emitterVariable)).analyze(owner, method);
    } catch (AnalyzerException e) {
      throw e.getCause() instanceof Refusal refusal ? refusal : new IllegalStateException(e);
    }
    List<MethodInsnNode> calls = new ArrayList<>();
    for (int index = 0; index < frames.length; index++) {
      if (frames[index] != null
          && method.instructions.get(index) instanceof MethodInsnNode call
          && !isNullCheck(call)
          && takesEmitter(call, frames[index])) {
        checkUnlocked(method, call);
        calls.add(call);
      }
    }
    return calls;
  }

  /** Returns the number of the variable that holds a method's emitter. */
  static int emitterVariable(MethodNode method) {
    int variable = (method.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
    int found = -1;
    for (Type parameter : Type.getArgumentTypes(method.desc)) {
      if (parameter.equals(ActivationCalls.EMITTER)) {
        if (found >= 0) {
          throw new Refusal(
              null, "the method takes two emitters. Give each generator its own body.");
        }
        found = variable;
      }
      variable += parameter.getSize();
    }
    return found;
  }

  private static boolean takesEmitter(MethodInsnNode call, Frame<BasicValue> frame) {
    int operands = Type.getArgumentCount(call.desc) + (isStatic(call) ? 0 : 1);
    for (int depth = 1; depth <= operands; depth++) {
      if (EMITTER.equals(frame.getStack(frame.getStackSize() - depth))) {
        return true;
      }
    }
    return false;
  }

  /** Whether a call only checks its first argument for null, as Kotlin does for each parameter. */
  private static boolean isNullCheck(MethodInsnNode call) {
    return call.desc.startsWith("(Ljava/lang/Object;")
        && switch (call.owner) {
          case "kotlin/jvm/internal/Intrinsics" ->
              call.name.startsWith("check") && call.name.contains("NotNull");
          case "java/util/Objects" -> call.name.equals("requireNonNull");
          default -> false;
        };
  }

  private static boolean isStatic(MethodInsnNode call) {
    return call.getOpcode() == Opcodes.INVOKESTATIC;
  }

  private static void checkUnlocked(MethodNode method, MethodInsnNode call) {
    boolean locked = (method.access & Opcodes.ACC_SYNCHRONIZED) != 0;
    for (TryCatchBlockNode block : handlersAround(method, call)) {
      locked |= block.type == null && releasesMonitor(block.handler);
    }
    if (locked) {
      throw new Refusal(
          call,
          "it emits inside synchronized, and a monitor cannot be held from one step to the next."
              + " Copy what you need inside the lock, and emit it outside.");
    }
  }

  /** Returns the entries of the exception table that cover a call. */
  static List<TryCatchBlockNode> handlersAround(MethodNode method, MethodInsnNode call) {
    InsnList code = method.instructions;
    int index = code.indexOf(call);
    List<TryCatchBlockNode> around = new ArrayList<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      if (code.indexOf(block.start) < index && index < code.indexOf(block.end)) {
        around.add(block);
      }
    }
    return around;
  }

  /** Whether a handler is the one with which compilers guard a synchronized block. */
  private static boolean releasesMonitor(AbstractInsnNode handler) {
    for (AbstractInsnNode next = handler; next != null; next = next.getNext()) {
      int opcode = next.getOpcode();
      if (opcode == Opcodes.MONITOREXIT) {
        return true;
      }
      if (opcode == Opcodes.MONITORENTER
          || opcode == Opcodes.ATHROW
          || (opcode >= Opcodes.IFEQ && opcode <= Opcodes.RETURN)) {
        return false;
      }
    }
    return false;
  }

  @Override
  public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
    return local == emitterVariable ? EMITTER : newValue(type);
  }

  @Override
  public BasicValue copyOperation(AbstractInsnNode instruction, BasicValue value) {
    if (instruction instanceof VarInsnNode access
        && access.var == emitterVariable
        && access.getOpcode() != Opcodes.ALOAD) {
      throw new Refusal(
          instruction, "the emitter's parameter is assigned to. Use another variable.");
    }
    return value;
  }

  @Override
  public BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue value)
      throws AnalyzerException {
    int opcode = instruction.getOpcode();
    if (opcode == Opcodes.CHECKCAST && isTracked(value)) {
      return value;
    }
    if (opcode != Opcodes.IFNULL && opcode != Opcodes.IFNONNULL) {
      forbid(instruction, value);
    }
    return super.unaryOperation(instruction, value);
  }

  @Override
  public BasicValue binaryOperation(AbstractInsnNode instruction, BasicValue left, BasicValue right)
      throws AnalyzerException {
    forbid(instruction, right);
    return super.binaryOperation(instruction, left, right);
  }

  @Override
  public BasicValue ternaryOperation(
      AbstractInsnNode instruction, BasicValue array, BasicValue index, BasicValue element)
      throws AnalyzerException {
    forbid(instruction, element);
    return super.ternaryOperation(instruction, array, index, element);
  }

  @Override
  public BasicValue naryOperation(AbstractInsnNode instruction, List<? extends BasicValue> values)
      throws AnalyzerException {
    if (instruction instanceof MethodInsnNode check
        && isNullCheck(check)
        && isTracked(values.get(0))) {
      // Whatever it returns is its argument.
      return values.get(0);
    }
    int allowed = instruction instanceof MethodInsnNode call ? emitterOperand(call) : -1;
    for (int operand = 0; operand < values.size(); operand++) {
      if (operand != allowed || PERHAPS.equals(values.get(operand))) {
        forbid(instruction, values.get(operand));
      }
    }
    return super.naryOperation(instruction, values);
  }

  /** Returns which of a call's operands may be the emitter, counting the receiver; or -1. */
  static int emitterOperand(MethodInsnNode call) {
    if (ActivationCalls.isEmit(call)) {
      return 0;
    }
    int parameter = List.of(Type.getArgumentTypes(call.desc)).indexOf(ActivationCalls.EMITTER);
    return parameter < 0 || call.name.equals("<init>") ? -1 : parameter + (isStatic(call) ? 0 : 1);
  }

  @Override
  public BasicValue merge(BasicValue one, BasicValue other) {
    return !one.equals(other) && (isTracked(one) || isTracked(other))
        ? PERHAPS
        : super.merge(one, other);
  }

  private static boolean isTracked(BasicValue value) {
    return EMITTER.equals(value) || PERHAPS.equals(value);
  }

  private static void forbid(AbstractInsnNode instruction, BasicValue value) {
    if (!isTracked(value)) {
      return;
    }
    throw new Refusal(
        instruction,
        instruction.getOpcode() == Opcodes.INVOKEDYNAMIC
            ? "the emitter escapes into a lambda, a method reference or a string. Use a loop in"
                + " place of the lambda, or out.emitAll(source)."
            : "the emitter escapes. Only call it, or pass it to a method that declares an Emitter"
                + " parameter; to combine sequences, use out.emitAll(source).");
  }
}
