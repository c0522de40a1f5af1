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
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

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
final class MethodWeaver extends CodeEditor {
  private static final Type THROWABLE = Type.getObjectType("java/lang/Throwable");

  /** Code from a label to the next stretch, and the chain that its throws go to, if any. */
  private record Stretch(Label start, @Nullable Object catcher) {}

  private final ClassWeaver owner;
  private final List<Hook> hooks;
  private final Outline.Member method;
  private final Type returnType;
  private final boolean isConstructor;
  private final ActionEmitter emitter;

  /** The outermost first. */
  private final List<Object> chains = new ArrayList<>();

  private final Map<Object, Local> saved = new HashMap<>();
  private final List<Stretch> stretches = new ArrayList<>();

  /** The variables that the hooks at the present call have used. */
  private final List<Local> scratch = new ArrayList<>();

  private int calls;
  private int pendingConstructions;
  private boolean delegatesConstruction;
  private boolean entersLate;

  MethodWeaver(ClassWeaver owner, List<Hook> hooks, Outline.Member method) {
    super(owner.pool, owner.constants, method.code());
    String name = method.name();
    String descriptor = method.descriptor();
    this.method = method;
    this.owner = owner;
    this.hooks = hooks;
    this.returnType = Type.getReturnType(descriptor);
    this.isConstructor = name.equals("<init>");
    this.emitter = new ActionEmitter(owner, method.access(), name, descriptor, mv);
  }

  @Override
  void visitStart() {
    for (Hook hook : hooks) {
      if (hook.action().uses(Operand.Kind.SAVED) && !saved.containsKey(hook.chain())) {
        Local local = new Local(newKept(), ActionEmitter.OBJECT);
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
          for (Hook forward : of(hook.chain(), Point.FORWARD)) {
            forward(forward);
          }
        }
      }
    }
  }

  private void divert(Hook hook) {
    Label carryOn = new Label();
    emitter.call(requireNonNull(hook.action().condition()), Type.BOOLEAN_TYPE);
    mv.visitJumpInsn(Opcodes.IFEQ, carryOn);
    emitter.call(hook.action(), returnType);
    mv.visitInsn(returnType.getOpcode(Opcodes.IRETURN));
    carryOnAt(carryOn);
  }

  private void forward(Hook hook) {
    Label carryOn = new Label();
    Type type = Type.getReturnType(hook.action().descriptor());
    emitter.saved = saved.get(hook.chain());
    emitter.call(hook.action(), type);
    Local target = popToScratch(type);
    emitter.load(target);
    mv.visitJumpInsn(Opcodes.IFNULL, carryOn);
    emitter.load(target);
    for (Local argument : emitter.arguments) {
      emitter.load(argument);
    }
    mv.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL, type.getInternalName(), method.name(), method.descriptor(), false);
    leave();
    carryOnAt(carryOn);
  }

  private void carryOnAt(Label carryOn) {
    mv.visitLabel(carryOn);
    frame(parameters(), null);
    // The method's own code may begin with a frame, and two cannot share an offset.
    mv.visitInsn(Opcodes.NOP);
  }

  @Override
  void visitCatch() {
    run(at(Point.CATCH, ""));
  }

  @Override
  void visitReturn() {
    if (delegatesConstruction) {
      keepInstruction();
    } else {
      leave();
    }
  }

  /** Leaves the chains that have been entered, and returns. */
  private void leave() {
    for (int depth = chains.size() - 1; depth >= 0; depth--) {
      beginStretch(depth);
      runOnResult(of(chains.get(depth), Point.RETURN), returnType);
    }
    mv.visitInsn(returnType.getOpcode(Opcodes.IRETURN));
    beginStretch(chains.size());
  }

  @Override
  void visitNew() {
    pendingConstructions++;
  }

  @Override
  void visitCall(int opcode, String callee, String name, String descriptor) {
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
        keepInstruction();
        if (!delegatesConstruction) {
          enter();
        }
        return;
      }
    }
    String site = callee + "." + name;
    List<Hook> before = at(Point.BEFORE, site);
    List<Hook> instead = at(Point.INSTEAD, site);
    List<Hook> after = at(Point.AFTER, site);
    if (!before.isEmpty() || !instead.isEmpty() || !after.isEmpty()) {
      boolean hasReceiver = opcode != Opcodes.INVOKESTATIC && !constructs;
      spill(hasReceiver, callee, Type.getArgumentTypes(descriptor));
      run(before);
      if (instead.isEmpty()) {
        unspill();
        keepInstruction();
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
      keepInstruction();
    }
  }

  @Override
  void visitWrite(int opcode, String fieldOwner, String name, String descriptor) {
    List<Hook> before = at(Point.WRITE, fieldOwner + "." + name);
    if (!before.isEmpty()) {
      spill(opcode == Opcodes.PUTFIELD, fieldOwner, Type.getType(descriptor));
      run(before);
      unspill();
    }
    keepInstruction();
  }

  @Override
  void visitEnd() {
    for (int depth = chains.size() - 1; depth >= 0; depth--) {
      List<Hook> onThrow = of(chains.get(depth), Point.THROW);
      if (!onThrow.isEmpty()) {
        Label handler = beginStretch(depth);
        for (int i = 1; i < stretches.size(); i++) {
          Stretch stretch = stretches.get(i - 1);
          Label end = stretches.get(i).start;
          if (stretch.catcher == chains.get(depth)) {
            mv.visitTryCatchBlock(stretch.start, end, handler, null);
          }
        }
        frame(parametersUsedBy(at(Point.THROW, "")), THROWABLE);
        runOnResult(onThrow, THROWABLE);
        mv.visitInsn(Opcodes.ATHROW);
      }
    }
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
    Local local = new Local(newScratch(type), type);
    emitter.store(local);
    scratch.add(local);
    return local;
  }

  @Override
  List<Local> parameters() {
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
        for (Operand operand : hook.action().operands()) {
          if (emitter.find(operand) == parameter) {
            used.add(parameter);
          }
        }
      }
    }
    return used;
  }
}
