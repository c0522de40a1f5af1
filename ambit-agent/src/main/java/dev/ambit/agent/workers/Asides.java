package dev.ambit.agent.workers;

import dev.ambit.agent.weave.Transformer;
import dev.ambit.agent.workers.Code.Call;
import java.util.BitSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Finds the single calls that are a service's work, in methods that are otherwise not. */
final class Asides {
  static final Set<String> WAITS_FOR_END =
      Set.of("awaitTermination", "awaitShutdown", "waitForShutdown", "blockUntilShutdown");

  private Asides() {}

  /**
   * Returns whether a call may wait for a thread that an object keeps; see {@link Loops#joining}.
   */
  static boolean joins(Call call) {
    return call.node().name.equals("join")
        && call.node().desc.equals("()V")
        && call.in().receiverOf(call) instanceof FieldInsnNode field
        && !field.name.startsWith("val$");
  }

  /** Returns whether a task has nothing left to do but wait for some server to stop. */
  static boolean keepsAlive(CallGraph graph, Call call) {
    String name = call.node().name;
    boolean waitsForEnd =
        (WAITS_FOR_END.contains(name) && call.node().desc.equals("()V"))
            || (name.equals("join") && call.node().owner.endsWith("Server"))
            || (Transformer.startsWithAny(name, "sync", "await", "join", "get", "block")
                && LifetimeSites.isOne(call.in(), call.in().receiverOf(call)));
    if (!waitsForEnd || !call.node().desc.startsWith("()") || !graph.isMain(call.in())) {
      return false;
    }
    BitSet rest = call.in().reachable(call.at() + 1, new BitSet());
    for (Call later : call.in().calls) {
      if (rest.get(later.at())
          && later.kind() != CallKind.CHORE
          && !Transformer.startsWithAny(later.node().name, "shutdown", "close", "stop")) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns whether a task has another of its class submit itself, which it found at the head of
   * some queue. That one has waited for its turn, and may be anyone's.
   */
  static boolean startsSuccessor(CallGraph graph, Call call) {
    Code callee = graph.calleeOf(call);
    AbstractInsnNode other =
        callee == null || callee.isStatic() ? null : call.in().receiverOf(call);
    if (callee == null
        || !(other instanceof MethodInsnNode head)
        || head.getNext().getOpcode() != Opcodes.CHECKCAST
        || !Transformer.startsWithAny(head.name, "peek", "poll", "remove", "element", "getFirst")) {
      return false;
    }
    for (Call inner : callee.calls) {
      if (inner.kind() == CallKind.SUBMIT && callee.isThis(callee.argumentOf(inner, 0))) {
        return true;
      }
    }
    return false;
  }
}
