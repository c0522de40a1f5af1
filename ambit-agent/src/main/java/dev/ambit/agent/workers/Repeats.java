package dev.ambit.agent.workers;

import dev.ambit.agent.weave.Transformer;
import dev.ambit.agent.workers.Code.Call;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Whether a task submits or schedules itself again, which makes it a loop with no jump in it. */
final class Repeats {
  private static final int DEPTH = 4;

  private final CallGraph graph;
  private final Code task;

  /** The class that the task is a method of. The graph is that class's, or its outer class's. */
  private final String type;

  Repeats(CallGraph graph, Code task) {
    this(graph, task, graph.type);
  }

  private Repeats(CallGraph graph, Code task, String type) {
    this.graph = graph;
    this.task = task;
    this.type = type;
  }

  /** Returns whether it may hand on itself, or a task that its object keeps. */
  boolean mayDo() {
    for (Call call : graph.outwardFrom(task.calls)) {
      if (isItselfOrKept(call)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether it does so until it is told to stop. A retry does so only after a failure. */
  boolean always() {
    return always(task, new HashSet<>());
  }

  /**
   * Returns whether it is a timer that goes through whatever is due, whoever put it there, and then
   * sets itself for what is not: it loops, and it schedules itself without having failed.
   */
  boolean sweeps() {
    boolean rearms = false;
    Set<Code> all = graph.reachedFrom(task.calls);
    all.add(task);
    for (Code code : all) {
      for (Call call : code.calls) {
        rearms |= setsTimer(call) && code.reachable(0, new BitSet()).get(call.at());
      }
    }
    for (Code code : all) {
      if (rearms && !code.loops().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** An inner class sets its timer through the outer class, whose code is not at hand. */
  private boolean setsTimer(Call call) {
    return call.node().name.contains("schedule")
        && ((delays(call) && isItselfOrKept(call)) || graph.isOuter(call.node().owner));
  }

  private static boolean delays(Call call) {
    return call.node().desc.contains(";J") || call.node().desc.contains("Duration;");
  }

  /**
   * Returns whether it is itself a batch: others add to it until a timer of its own is due, and it
   * then goes through what they added.
   */
  boolean isBatch() {
    if (!task.method.name.equals("run") || !graph.skim.declares("add(") || task.loops().isEmpty()) {
      return false;
    }
    for (Call call : graph.calls(CallKind.SUBMIT)) {
      if (delays(call)) {
        return true;
      }
    }
    return false;
  }

  private boolean isItselfOrKept(Call call) {
    AbstractInsnNode argument = handedOn(call);
    return isItself(call) || (argument != null && argument.getOpcode() == Opcodes.GETFIELD);
  }

  /**
   * Returns whether a method adds to the queue of one of the task's takes, and submits the task.
   */
  boolean isSubmittedWithPutFor(Call take) {
    for (Call put : graph.calls(CallKind.PUT)) {
      if (put.in().originOf(put).equals(take.in().originOf(take))) {
        for (Call call : graph.outwardFrom(put.in().calls)) {
          if (isItself(call)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /**
   * Returns whether it empties a collection of its object's, and is submitted by a method that adds
   * to that collection. So it flushes a batch, of which only one item is its submitter's.
   */
  boolean flushes() {
    Set<String> emptied = new HashSet<>();
    Set<Code> all = graph.reachedFrom(task.calls);
    all.add(task);
    for (Code code : all) {
      for (AbstractInsnNode instruction : code.instructions) {
        if (instruction instanceof FieldInsnNode field && field.getOpcode() == Opcodes.PUTFIELD) {
          emptied.add(field.name);
        }
      }
      for (Call call : code.calls) {
        if (call.node().name.equals("clear") && code.receiverOf(call) instanceof FieldInsnNode) {
          emptied.add(code.originOf(call));
        }
      }
    }
    for (Code code : graph.methods()) {
      for (Call put : code.calls) {
        if (put.node().owner.startsWith("java/util/")
            && Transformer.startsWithAny(put.node().name, "add", "offer", "put", "merge", "compute")
            && emptied.contains(code.originOf(put))
            && !all.contains(code)
            && isSubmittedWith(put)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isSubmittedWith(Call put) {
    for (Call direct : put.in().calls) {
      for (Call call : graph.outwardFrom(List.of(direct))) {
        AbstractInsnNode argument = handedOn(call);
        boolean isOneSendersOwn =
            argument instanceof InvokeDynamicInsnNode lambda
                && Type.getArgumentCount(lambda.desc) > 1;
        boolean mayLeadHere =
            graph.nestedEntries.contains(task)
                && argument instanceof MethodInsnNode made
                && made.owner.startsWith(type.concat("$"));
        if ((isItself(call) || mayLeadHere)
            && !isOneSendersOwn
            && put.in().onOnePath(put, direct)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean alwaysThroughOuter(Call call) {
    CallGraph outer =
        CallGraph.isEntryName(task.method.name) && maySetTimer(call.node().name)
            ? graph.outerOf(call)
            : null;
    Code callee = outer == null ? null : outer.calleeOf(call);
    return outer != null
        && callee != null
        && new Repeats(outer, task, type).always(callee, new HashSet<>());
  }

  /** Old compilers hide the name of an outer class's private method. */
  static boolean maySetTimer(String name) {
    return name.contains("schedule") || name.equals("newTimeout") || name.startsWith("access$");
  }

  /** Returns whether a method of a future takes a callback. */
  static boolean addsStage(String owner, String name) {
    return owner.startsWith("java/util/concurrent/Complet")
        && Transformer.startsWithAny(name, "then", "whenComplete", "handle");
  }

  private boolean always(Code code, Set<Code> callers) {
    if (callers.size() > DEPTH || !callers.add(code)) {
      return false;
    }
    BitSet repeats = new BitSet();
    for (Call call : code.calls) {
      Code callee = graph.calleeOf(call);
      if (callee == null ? isItself(call) || alwaysThroughOuter(call) : always(callee, callers)) {
        repeats.set(call.at());
      }
    }
    callers.remove(code);
    if (repeats.isEmpty()) {
      return false;
    }
    BitSet before = code.leadingTo(repeats, code.reachable(0, repeats));
    before.or(repeats);
    return before.get(0) && new Exits(code, before).areOrders();
  }

  private boolean isItself(Call call) {
    AbstractInsnNode argument = handedOn(call);
    boolean ofItsClass =
        (call.in().isThis(argument) && graph.type.equals(type))
            || (argument instanceof MethodInsnNode made
                && made.name.equals("<init>")
                && made.owner.equals(type))
            || (argument instanceof FieldInsnNode kept && kept.desc.equals("L" + type + ";"));
    return ofItsClass ? CallGraph.isEntryName(task.method.name) : graph.targetOf(argument) == task;
  }

  private static @Nullable AbstractInsnNode handedOn(Call call) {
    String name = call.node().name;
    boolean handsOn =
        call.kind() == CallKind.SUBMIT
            || name.contains("schedule")
            || name.equals("newTimeout")
            || addsStage(call.node().owner, name);
    return handsOn && call.node().desc.startsWith("(L") ? call.in().argumentOf(call, 0) : null;
  }
}
