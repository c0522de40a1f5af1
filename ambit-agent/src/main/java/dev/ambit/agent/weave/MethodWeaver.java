package dev.ambit.agent.weave;

import static java.util.Objects.requireNonNull;

import dev.ambit.agent.weave.ActionEmitter.Local;
import dev.ambit.agent.weave.Hook.Point;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.LocalVariablesSorter;

/**
 * Finds the points in one method at which its hooks run.
 *
 * <p>At each point, what the hooks may want from the operand stack is moved to scratch variables
 * and put back afterwards. That is straight-line code, so the method's own stack map frames stay
 * true, and none has to be computed, which would load classes.
 *
 * <p>Chains nest. Those with a hook at entry are outermost, in the order given, since the others
 * can begin only later. A chain's handler for throws comes after the method's own, and covers the
 * inner chains' hooks but not its own at entry and return. So an exit hook runs exactly once.
 */
final class MethodWeaver extends LocalVariablesSorter {
  private static final Type THROWABLE = Type.getObjectType("java/lang/Throwable");

  /** Code from a label to the next stretch, and the chain that its throws go to, if any. */
  private record Stretch(Label start, @Nullable Object catcher) {}

  private final ClassWeaver owner;
  private final List<Hook> hooks;
  private final Type returnType;
  private final boolean isConstructor;
  private final ActionEmitter emitter;

  /** The outermost first. */
  private final List<Object> chains = new ArrayList<>();

  private final Map<Object, Local> saved = new HashMap<>();
  private final List<Stretch> stretches = new ArrayList<>();

  /** Where the method's {@code catch} blocks begin. */
  private final List<Label> catches = new ArrayList<>(0);

  /** The variables that the hooks at the present call have used. */
  private final List<Local> scratch = new ArrayList<>();

  private boolean catchBegins;
  private int calls;
  private int pendingConstructions;
  private boolean delegatesConstruction;
  private boolean entersLate;

  MethodWeaver(
      ClassWeaver owner,
      List<Hook> hooks,
      int access,
      String name,
      String descriptor,
      MethodVisitor out) {
    super(Opcodes.ASM9, access, descriptor, out);
    this.owner = owner;
    this.hooks = hooks;
    this.returnType = Type.getReturnType(descriptor);
    this.isConstructor = name.equals("<init>");
    this.emitter = new ActionEmitter(owner, access, name, descriptor, out);
  }

  @Override
  public void visitCode() {
    super.visitCode();
    for (Hook hook : hooks) {
      if (hook.action().uses(Operand.SAVED) && !saved.containsKey(hook.chain())) {
        Local local = new Local(newLocal(ActionEmitter.OBJECT), ActionEmitter.OBJECT);
        saved.put(hook.chain(), local);
        mv.visitInsn(Opcodes.ACONST_NULL);
        emitter.store(local);
      }
    }
    for (Hook hook : at(Point.DIVERT, "")) {
      divert(hook);
    }
    // No handler may cover the code before a constructor's super call.
    entersLate = isConstructor && !at(Point.THROW, "").isEmpty();
    if (!entersLate) {
      enter();
    }
  }

  private void enter() {
    for (Point point : List.of(Point.ENTRY, Point.RETURN, Point.THROW)) {
      for (Hook hook : hooks) {
        if (hook.point() == point && !chains.contains(hook.chain())) {
          chains.add(hook.chain());
          run(of(hook.chain(), Point.ENTRY));
          beginStretch(chains.size());
        }
      }
    }
  }

  private void divert(Hook hook) {
    Label carryOn = new Label();
    emitter.call(requireNonNull(hook.condition()), Type.BOOLEAN_TYPE);
    mv.visitJumpInsn(Opcodes.IFEQ, carryOn);
    emitter.call(hook.action(), returnType);
    mv.visitInsn(returnType.getOpcode(Opcodes.IRETURN));
    mv.visitLabel(carryOn);
    frame(parameters());
    // The method's own code may begin with a frame, and two cannot share an offset.
    mv.visitInsn(Opcodes.NOP);
  }

  @Override
  public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
    if (type != null) {
      catches.add(handler);
    }
    super.visitTryCatchBlock(start, end, handler, type);
  }

  @Override
  public void visitLabel(Label label) {
    super.visitLabel(label);
    catchBegins = catches.contains(label);
  }

  /** Every compiler begins a catch block by storing what it caught. */
  @Override
  public void visitVarInsn(int opcode, int variable) {
    super.visitVarInsn(opcode, variable);
    if (catchBegins) {
      catchBegins = false;
      run(at(Point.CATCH, ""));
    }
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode < Opcodes.IRETURN || opcode > Opcodes.RETURN || delegatesConstruction) {
      super.visitInsn(opcode);
      return;
    }
    for (int depth = chains.size() - 1; depth >= 0; depth--) {
      beginStretch(depth);
      runOnResult(of(chains.get(depth), Point.RETURN), returnType);
    }
    super.visitInsn(opcode);
    beginStretch(chains.size());
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    if (opcode == Opcodes.NEW) {
      pendingConstructions++;
    }
    super.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String callee, String name, String descriptor, boolean isInterface) {
    calls++;
    Type produced = Type.getReturnType(descriptor);
    boolean constructs = name.equals("<init>");
    if (constructs && pendingConstructions > 0) {
      pendingConstructions--;
      produced = Type.getObjectType(callee);
    } else if (constructs && isConstructor) {
      delegatesConstruction = callee.equals(owner.className);
      if (entersLate) {
        if (!chains.isEmpty()) {
          throw new Misfit("a constructor of " + owner.className + " has two super calls");
        }
        super.visitMethodInsn(opcode, callee, name, descriptor, isInterface);
        if (!delegatesConstruction) {
          enter();
        }
        return;
      }
    }
    String site = callee + "." + name;
    List<Hook> before = at(Point.BEFORE_CALL, site);
    List<Hook> instead = at(Point.INSTEAD_OF_CALL, site);
    List<Hook> after = at(Point.AFTER_CALL, site);
    if (!before.isEmpty() || !instead.isEmpty() || !after.isEmpty()) {
      boolean hasReceiver = opcode != Opcodes.INVOKESTATIC && !constructs;
      spill(hasReceiver, callee, Type.getArgumentTypes(descriptor));
      run(before);
      if (instead.isEmpty()) {
        unspill();
        super.visitMethodInsn(opcode, callee, name, descriptor, isInterface);
      } else {
        emitter.saved = saved.get(instead.get(0).chain());
        emitter.call(instead.get(0).action(), produced);
      }
      runOnResult(after, produced);
      if (!before.isEmpty()
          ? isNumbered(before)
          : isNumbered(instead.isEmpty() ? after : instead)) {
        clearScratch();
      }
    } else {
      super.visitMethodInsn(opcode, callee, name, descriptor, isInterface);
    }
  }

  @Override
  public void visitFieldInsn(int opcode, String fieldOwner, String name, String descriptor) {
    if (opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC) {
      List<Hook> before = at(Point.BEFORE_WRITE, fieldOwner + "." + name);
      if (!before.isEmpty()) {
        spill(opcode == Opcodes.PUTFIELD, fieldOwner, Type.getType(descriptor));
        run(before);
        unspill();
      }
    }
    super.visitFieldInsn(opcode, fieldOwner, name, descriptor);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    for (int depth = chains.size() - 1; depth >= 0; depth--) {
      List<Hook> onThrow = of(chains.get(depth), Point.THROW);
      if (!onThrow.isEmpty()) {
        Label handler = beginStretch(depth);
        for (int i = 1; i < stretches.size(); i++) {
          Stretch stretch = stretches.get(i - 1);
          Label end = stretches.get(i).start;
          if (stretch.catcher == chains.get(depth) && stretch.start.getOffset() < end.getOffset()) {
            mv.visitTryCatchBlock(stretch.start, end, handler, null);
          }
        }
        frame(parametersUsedBy(at(Point.THROW, "")), THROWABLE.getInternalName());
        runOnResult(onThrow, THROWABLE);
        mv.visitInsn(Opcodes.ATHROW);
      }
    }
    super.visitMaxs(maxStack, maxLocals);
  }

  /** Begins code that is inside the given number of chains. */
  private Label beginStretch(int depth) {
    Object catcher = null;
    for (Object chain : chains.subList(0, depth)) {
      catcher = of(chain, Point.THROW).isEmpty() ? catcher : chain;
    }
    Label start = new Label();
    mv.visitLabel(start);
    stretches.add(new Stretch(start, catcher));
    return start;
  }

  private List<Hook> of(Object chain, Point point) {
    List<Hook> found = new ArrayList<>(0);
    for (Hook hook : at(point, "")) {
      if (hook.chain() == chain) {
        found.add(hook);
      }
    }
    return found;
  }

  /** Returns the hooks for a point, which now count as placed. */
  private List<Hook> at(Point point, String site) {
    List<Hook> found = new ArrayList<>(0);
    for (Hook hook : hooks) {
      if (hook.point() == point && (site.endsWith(hook.site()) || isThisCall(hook.site()))) {
        found.add(hook);
        owner.placed.add(hook);
      }
    }
    return found;
  }

  private static boolean isNumbered(List<Hook> found) {
    return found.get(0).site().charAt(0) == '#';
  }

  /** A worker's loop never returns, so its variables would keep the last task that it ran. */
  private void clearScratch() {
    for (Local local : scratch) {
      if (local.type().getSort() >= Type.ARRAY) {
        mv.visitInsn(Opcodes.ACONST_NULL);
        emitter.store(local);
      }
    }
  }

  private boolean isThisCall(String site) {
    return site.charAt(0) == '#' && site.equals(Hook.nthCall(calls - 1));
  }

  private void run(List<Hook> found) {
    for (Hook hook : found) {
      emitter.saved = saved.get(hook.chain());
      emitter.run(hook.action());
    }
  }

  /** Runs hooks while a value of the given type, which may be void, is on top of the stack. */
  private void runOnResult(List<Hook> found, Type type) {
    if (found.isEmpty() || type.getSize() == 0) {
      run(found);
      return;
    }
    Local result = popToScratch(type);
    emitter.result = result;
    run(found);
    emitter.result = null;
    emitter.load(result);
  }

  private void spill(boolean hasReceiver, String receiverType, Type... arguments) {
    scratch.clear();
    emitter.callArguments.clear();
    for (int i = arguments.length - 1; i >= 0; i--) {
      emitter.callArguments.add(0, popToScratch(arguments[i]));
    }
    emitter.receiver = hasReceiver ? popToScratch(Type.getObjectType(receiverType)) : null;
  }

  private void unspill() {
    if (emitter.receiver != null) {
      emitter.load(emitter.receiver);
    }
    for (Local argument : emitter.callArguments) {
      emitter.load(argument);
    }
  }

  private Local popToScratch(Type type) {
    Local local = new Local(newLocalMapping(type), type);
    emitter.store(local);
    scratch.add(local);
    return local;
  }

  private List<Local> parameters() {
    List<Local> parameters = new ArrayList<>(emitter.arguments);
    if (emitter.self != null) {
      parameters.add(0, emitter.self);
    }
    return parameters;
  }

  /**
   * Some compilers reuse a parameter's slot, so the handler claims no more of them than it needs.
   */
  private List<Local> parametersUsedBy(List<Hook> found) {
    List<Local> used = new ArrayList<>();
    for (Local parameter : parameters()) {
      for (Hook hook : found) {
        for (Operand operand : hook.action().operands) {
          if (emitter.find(operand) == parameter) {
            used.add(parameter);
          }
        }
      }
    }
    return used;
  }

  private void frame(List<Local> live, Object... stack) {
    if (owner.version < Opcodes.V1_6) {
      return;
    }
    List<Object> types = new ArrayList<>();
    int slot = 0;
    for (Local local : live) {
      for (; slot < local.index(); slot++) {
        types.add(Opcodes.TOP);
      }
      if (slot == local.index()) {
        types.add(frameType(local.type()));
        slot += local.type().getSize();
      }
    }
    visitFrame(Opcodes.F_NEW, types.size(), types.toArray(), stack.length, stack);
  }

  private static Object frameType(Type type) {
    return switch (type.getSort()) {
      case Type.OBJECT, Type.ARRAY -> type.getInternalName();
      case Type.LONG -> Opcodes.LONG;
      case Type.DOUBLE -> Opcodes.DOUBLE;
      case Type.FLOAT -> Opcodes.FLOAT;
      default -> Opcodes.INTEGER;
    };
  }
}
