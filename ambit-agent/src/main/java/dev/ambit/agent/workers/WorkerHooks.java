package dev.ambit.agent.workers;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Hook.Point.AFTER;
import static dev.ambit.agent.weave.Hook.Point.BEFORE;
import static dev.ambit.agent.weave.Hook.Point.CATCH;
import static dev.ambit.agent.weave.Hook.Point.ENTRY;
import static dev.ambit.agent.weave.Hook.Point.INSTEAD;
import static dev.ambit.agent.weave.Hook.Point.RETURN;
import static dev.ambit.agent.weave.Hook.Point.THROW;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.constant;
import static dev.ambit.agent.weave.Operand.passed;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Hook;
import dev.ambit.agent.weave.Operand;
import dev.ambit.agent.workers.Code.Call;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** Makes one class's table out of what was found in it. */
final class WorkerHooks {
  private static final String POOLS = "java/util/concurrent/";

  private final ClassHooks hooks;
  private final Operand type;

  private WorkerHooks(String className) {
    hooks = new ClassHooks(className);
    type = constant(className);
  }

  /** Hooks a class's listeners for ends and, unless a table has them, its loops and its tasks. */
  static void apply(ClassFile file) {
    ClassReader reader = new ClassReader(file.bytes());
    Skim skim = new Skim(reader, file);
    Shortlist shortlist = file.isClaimed() ? Shortlist.ofTabled(skim) : Shortlist.ofAll(skim, file);
    if (shortlist.worthParsing.isEmpty()) {
      return;
    }
    CallGraph graph = new CallGraph(reader, shortlist, file.loader);
    WorkerHooks table = new WorkerHooks(graph.type);
    TaskSites tasks = file.isClaimed() ? null : new TaskSites(graph);
    if (tasks == null) {
      table.leaveQueuesToTable(graph, reader.getSuperName());
    } else {
      LoopFinder found = new LoopFinder(graph);
      table.addLoops(found);
      table.addFeeders(graph, found);
      noteEntries(graph, found);
      table.addAsides(graph);
      table.addTasks(graph, tasks);
    }
    for (Code code : graph.methods()) {
      table.addLifetimes(code);
    }
    if (!table.hooks.isEmpty()) {
      table.hooks.weaverOf(file).weave();
    }
    if (tasks != null && tasks.takesTasks && graph.refersToRun) {
      RunReferences.redirect(file);
    }
  }

  static boolean isJdksQueue(String type) {
    return type.startsWith(POOLS) && (type.endsWith("Queue") || type.endsWith("Deque"));
  }

  /** A table says how the tasks in its class's own queues run. */
  private void leaveQueuesToTable(CallGraph graph, String superclass) {
    for (Call made : graph.calls(CallKind.OTHER)) {
      String owner = made.node().owner;
      if (made.node().name.equals("<init>") && isJdksQueue(owner) && !owner.equals(superclass)) {
        in(made.in()).on(AFTER, site(made), call(Queues.class, "madeByTabled", RESULT));
      }
    }
  }

  private void addTasks(CallGraph graph, TaskSites tasks) {
    for (Code keeper : tasks.keepers) {
      Operand task = argument(Type.getArgumentCount(keeper.method.desc) - 1);
      Action keeping =
          keeper.method.name.equals("execute") && !keeper.isStatic()
              ? call(Tasks.class, "keeping", THIS, type, task)
              : call(Tasks.class, "keeping", type, task);
      in(keeper)
          .on(ENTRY, keeping.into(SAVED))
          .on(RETURN, call(Tasks.class, "kept", SAVED))
          .on(THROW, call(Tasks.class, "rejected", SAVED));
    }
    for (Call run : graph.calls(CallKind.RUN)) {
      addRun(run, tasks);
    }
    if (tasks.takesTasks) {
      for (Call submission : graph.calls(CallKind.SUBMIT)) {
        addSubmission(submission, tasks);
      }
      for (Call other : graph.calls(CallKind.CHORE)) {
        MethodInsnNode node = other.node();
        if (node.owner.equals("java/lang/Thread")
            && node.name.equals("<init>")
            && node.desc.startsWith("(Ljava/lang/Runnable;")) {
          Action bind = call(Tasks.class, "toRun", passed(0), constant(true));
          in(other.in()).on(BEFORE, site(other), bind.into(passed(0)));
        }
      }
    }
  }

  private static void noteEntries(CallGraph graph, LoopFinder found) {
    Set<Code> loops = found.loops.keySet();
    for (Code task : found.periodic) {
      LoopEntries.addPeriodic(graph.type, task.method.name);
    }
    if (loops.isEmpty()) {
      return;
    }
    for (Code code : graph.methods()) {
      if (loops.contains(code) || !Collections.disjoint(loops, graph.reachedFrom(code.calls))) {
        LoopEntries.add(graph.type, code.method.name);
      }
    }
  }

  /** No hook is required, as an endless loop has no return. */
  private ClassHooks in(Code code) {
    return hooks.method("?" + code.method.name + code.method.desc);
  }

  private static String site(Call call) {
    return Hook.nthCall(call.ordinal());
  }

  private void addLoops(LoopFinder found) {
    for (Map.Entry<Code, Integer> loop : found.loops.entrySet()) {
      Operand name = constant(loop.getKey().method.name);
      in(loop.getKey())
          .on(ENTRY, call(Loops.class, "begin", type, name, constant(loop.getValue())).into(SAVED))
          .onExit(call(Loops.class, "end", SAVED));
    }
    Set<Code> waiting = new LinkedHashSet<>(found.loops.keySet());
    for (Map.Entry<Call, Integer> entry : found.takes.entrySet()) {
      Call take = entry.getKey();
      String after = take.node().desc.endsWith(")I") ? "tookMany" : "took";
      waiting.add(take.in());
      in(take.in())
          .on(
              BEFORE,
              site(take),
              call(Loops.class, "taking", type, RECEIVER, constant(entry.getValue())))
          .on(AFTER, site(take), call(Loops.class, after, type, RESULT));
    }
    Action woke = call(Loops.class, "woke", type);
    for (Call wait : found.waits) {
      waiting.add(wait.in());
      in(wait.in())
          .on(BEFORE, site(wait), call(Loops.class, "waiting", type))
          .on(AFTER, site(wait), woke);
    }
    for (Code code : waiting) {
      in(code).on(CATCH, woke);
    }
    for (Map.Entry<Call, Call> send : found.sends.entrySet()) {
      Call put = send.getKey();
      Operand locked = locked(send.getValue());
      in(put.in()).on(BEFORE, site(put), call(Loops.class, "sending", RECEIVER, passed(0), locked));
    }
    for (Call take : found.receives) {
      in(take.in())
          .on(
              AFTER,
              site(take),
              call(Loops.class, "received", type, RECEIVER, RESULT, locked(take)));
    }
  }

  private void addFeeders(CallGraph graph, LoopFinder found) {
    Set<String> drained = new HashSet<>();
    for (Call take : found.takes.keySet()) {
      drained.add(take.node().owner);
    }
    for (Call put : graph.calls(CallKind.PUT)) {
      if (drained.contains(put.node().owner) && !isJdksQueue(put.node().owner)) {
        in(put.in()).on(BEFORE, site(put), call(Queues.class, "feedingDrain", RECEIVER));
      }
    }
  }

  private static Operand locked(Call take) {
    return constant(take.in().isLocked(take));
  }

  private void addAsides(CallGraph graph) {
    for (Code code : graph.methods()) {
      Operand name = constant(code.method.name);
      Map<Call, Action> asides = new LinkedHashMap<>();
      for (Call call : code.calls) {
        if (Asides.keepsAlive(graph, call)) {
          Operand shape = constant(Shape.SERVES | Shape.PASSING);
          asides.put(call, call(Loops.class, "aside", type, name, shape));
        } else if (Asides.joins(call)) {
          asides.put(call, call(Loops.class, "joining", type, name, RECEIVER));
        } else if (Asides.startsSuccessor(graph, call)) {
          asides.put(call, call(Loops.class, "aside", type, name, constant(0)));
        }
      }
      if (!asides.isEmpty()) {
        around(code, asides, call(Loops.class, "back", type));
      }
    }
  }

  /** Hooks calls, each with what comes before it. What comes after must be harmless at any time. */
  private void around(Code code, Map<Call, Action> calls, Action after) {
    for (Map.Entry<Call, Action> call : calls.entrySet()) {
      String site = site(call.getKey());
      in(code).on(BEFORE, site, call.getValue()).on(AFTER, site, after);
    }
    in(code).on(CATCH, after).on(THROW, after);
  }

  private void addLifetimes(Code code) {
    Map<Call, Action> calls = new LinkedHashMap<>();
    for (Call call : LifetimeSites.in(code)) {
      calls.put(call, call(Lifetimes.class, "listening"));
    }
    if (!calls.isEmpty()) {
      around(code, calls, call(Lifetimes.class, "listened"));
    }
  }

  private void addRun(Call run, TaskSites tasks) {
    String owner = run.node().owner;
    if (owner.equals(TaskSites.RUNNABLE) || owner.equals(TaskSites.CALLABLE)) {
      String helper = owner.equals(TaskSites.RUNNABLE) ? "toRun" : "toCall";
      Action bind = call(Tasks.class, helper, RECEIVER, constant(tasks.takesTasks));
      in(run.in()).on(BEFORE, site(run), bind.into(RECEIVER));
    } else if (tasks.runsSubtype(run)) {
      in(run.in()).on(INSTEAD, site(run), call(Tasks.class, "run", RECEIVER));
    }
  }

  private void addSubmission(Call submission, TaskSites tasks) {
    MethodInsnNode node = submission.node();
    if (node.owner.startsWith(POOLS)
        && !node.owner.contains("Completion")
        && node.getOpcode() != Opcodes.INVOKESPECIAL
        && Type.getArgumentCount(node.desc) == 1) {
      String helper = node.desc.contains("Callable") ? "submitCall" : node.name;
      Operand servesAll = constant(tasks.servesAll(submission));
      in(submission.in())
          .on(INSTEAD, site(submission), call(Tasks.class, helper, RECEIVER, passed(0), servesAll));
    }
  }
}
