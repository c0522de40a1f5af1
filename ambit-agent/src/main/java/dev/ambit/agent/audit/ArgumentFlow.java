package dev.ambit.agent.audit;

import dev.ambit.agent.weave.Transformer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Follows one argument through a method, to see whether the method keeps it or lets it go. */
final class ArgumentFlow extends BasicInterpreter {
  private static final BasicValue ARGUMENT = new BasicValue(Type.getObjectType("the argument"));
  private static final String[] STORING = {
    "add", "put", "offer", "push", "set", "compareAndSet", "compute", "merge", "enqueue"
  };

  private final int slot;

  /** Whether the argument is stored, or goes into a new object or a lambda. */
  private boolean escapes;

  /** Whether the method stores anything. */
  private boolean stores;

  private boolean removed;

  private ArgumentFlow(int slot) {
    super(Opcodes.ASM9);
    this.slot = slot;
  }

  static ArgumentFlow of(String owner, MethodNode method, int index) {
    int slot = (method.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
    Type[] types = Type.getArgumentTypes(method.desc);
    for (int i = 0; i < index; i++) {
      slot += types[i].getSize();
    }
    ArgumentFlow flow = new ArgumentFlow(slot);
    try {
      new Analyzer<>(flow).analyze(owner, method);
      return flow;
    } catch (AnalyzerException leftToTheVerifier) {
      return new ArgumentFlow(slot);
    }
  }

  boolean keeps() {
    return escapes && stores;
  }

  boolean removes() {
    return removed;
  }

  @Override
  public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
    return local == slot ? ARGUMENT : super.newParameterValue(isInstanceMethod, local, type);
  }

  @Override
  public BasicValue merge(BasicValue first, BasicValue second) {
    return first.isReference() && second == ARGUMENT
        ? second
        : first == ARGUMENT && second.isReference() ? first : super.merge(first, second);
  }

  @Override
  public @Nullable BasicValue unaryOperation(AbstractInsnNode at, BasicValue value)
      throws AnalyzerException {
    if (at.getOpcode() == Opcodes.PUTSTATIC) {
      store(value);
    }
    return at.getOpcode() == Opcodes.CHECKCAST ? value : super.unaryOperation(at, value);
  }

  @Override
  public @Nullable BasicValue binaryOperation(
      AbstractInsnNode at, BasicValue first, BasicValue second) throws AnalyzerException {
    if (at.getOpcode() == Opcodes.PUTFIELD) {
      store(second);
    }
    return super.binaryOperation(at, first, second);
  }

  @Override
  public @Nullable BasicValue ternaryOperation(
      AbstractInsnNode at, BasicValue array, BasicValue index, BasicValue value)
      throws AnalyzerException {
    store(value);
    return super.ternaryOperation(at, array, index, value);
  }

  private void store(BasicValue value) {
    stores |= value.isReference();
    escapes |= value == ARGUMENT;
  }

  @Override
  public @Nullable BasicValue naryOperation(AbstractInsnNode at, List<? extends BasicValue> values)
      throws AnalyzerException {
    String name = at instanceof MethodInsnNode call ? call.name : "<init>";
    boolean hasReceiver = at instanceof MethodInsnNode && at.getOpcode() != Opcodes.INVOKESTATIC;
    boolean passed = values.lastIndexOf(ARGUMENT) >= (hasReceiver ? 1 : 0);
    boolean storing = Transformer.startsWithAny(name, STORING);
    stores |= storing;
    escapes |= passed && (storing || name.equals("<init>"));
    removed |= passed && name.startsWith("remove");
    BasicValue result = super.naryOperation(at, values);
    boolean checksIt = name.equals("requireNonNull") || name.equals("checkNotNull");
    return passed && checksIt && result != null ? ARGUMENT : result;
  }
}
