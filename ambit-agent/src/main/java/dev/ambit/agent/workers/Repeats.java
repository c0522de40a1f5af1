package dev.ambit.agent.workers;

import dev.ambit.agent.workers.Code.Call;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Whether a task submits or schedules itself again, which makes it a loop with no jump in it. */
final class Repeats {
  private static final int DEPTH = 4;

  private final CallGraph graph;
  private final Code task;

  Repeats(CallGraph graph, Code task) {
    this.graph = graph;
    this.task = task;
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
    return mayDo() && always(task, new HashSet<>());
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
    String parameters = call.node().desc;
    boolean delays = parameters.contains(";J") || parameters.contains("Duration;");
    return call.node().name.contains("schedule")
        && ((delays && isItselfOrKept(call))
            || graph.type.startsWith(call.node().owner.concat("$")));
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

  private boolean always(Code code, Set<Code> callers) {
    if (callers.size() > DEPTH || !callers.add(code)) {
      return false;
    }
    BitSet repeats = new BitSet();
    for (Call call : code.calls) {
      Code callee = graph.calleeOf(call);
      if (callee == null ? isItself(call) : always(callee, callers)) {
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
    return argument instanceof VarInsnNode self
        ? self.var == 0 && !call.in().isStatic() && CallGraph.isEntryName(task.method.name)
        : graph.targetOf(argument) == task;
  }

  private static @Nullable AbstractInsnNode handedOn(Call call) {
    boolean handsOn =
        call.kind() == CallKind.SUBMIT
            || (call.node().name.contains("schedule") && call.node().desc.startsWith("(L"));
    return handsOn ? call.in().argumentOf(call, 0) : null;
  }
}
