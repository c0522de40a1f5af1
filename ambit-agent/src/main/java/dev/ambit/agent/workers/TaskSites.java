package dev.ambit.agent.workers;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.workers.Code.Call;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Finds where one class accepts tasks to keep, runs tasks, and passes them on. */
final class TaskSites {
  static final String RUNNABLE = "java/lang/Runnable";
  static final String CALLABLE = "java/util/concurrent/Callable";

  private static final Set<String> SIGNALS =
      Set.of("compareAndSet", "unpark", "notify", "notifyAll", "signal", "signalAll", "addTask");

  /** The {@code execute} methods that do more than hand their task to something else. */
  final List<Code> keepers = new ArrayList<>(0);

  /** Whether the tasks that the class runs may have come out of a queue. */
  final boolean takesTasks;

  private final CallGraph graph;

  TaskSites(CallGraph graph) {
    this.graph = graph;
    for (Code acceptor : graph.acceptors) {
      if (keeps(acceptor)) {
        keepers.add(acceptor);
      }
    }
    boolean takes = false;
    for (Code code : graph.methods()) {
      takes |= takes(code);
    }
    takesTasks = takes || !keepers.isEmpty();
  }

  private boolean keeps(Code acceptor) {
    boolean delegates = false;
    for (Call call : graph.outwardFrom(acceptor.calls)) {
      String name = call.node().name;
      if (call.kind() == CallKind.PUT || SIGNALS.contains(name)) {
        return true;
      }
      for (String verb :
          List.of("exec", "submit", "sched", "start", "run", "invoke", "dispatch", "fork")) {
        delegates |= name.startsWith(verb);
      }
    }
    return !delegates;
  }

  private static boolean takes(Code code) {
    for (Call call : code.calls) {
      if (call.kind().takes()) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether a call is an executor's own, of whichever task is next in its queue. */
  boolean servesAll(Call submission) {
    return !keepers.isEmpty() && takes(submission.in());
  }

  /** Returns whether a call is of {@code run} on a subtype of {@code Runnable}. */
  boolean runsSubtype(Call call) {
    return takesTasks
        && call.node().name.equals("run")
        && call.node().getOpcode() != Opcodes.INVOKESPECIAL
        && call.node().getOpcode() != Opcodes.INVOKESTATIC
        && !call.node().owner.equals(graph.type)
        && isRunnable(graph.loader, call.node().owner, new HashSet<>());
  }

  /** Reads class files, since no class may be loaded here. */
  static boolean isRunnable(@Nullable ClassLoader loader, String type, Set<String> seen) {
    if (type.equals(RUNNABLE)) {
      return true;
    }
    if (type.equals("java/lang/Object") || !seen.add(type)) {
      return false;
    }
    ClassFile file = ClassFile.read(loader, type);
    for (String supertype : file == null ? List.<String>of() : file.supertypes()) {
      if (isRunnable(loader, supertype, seen)) {
        return true;
      }
    }
    return false;
  }
}
