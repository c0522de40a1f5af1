package dev.ambit.agent.workers;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.workers.Skim.Method;
import dev.ambit.agent.workers.Skim.Sign;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * The methods of a class that are worth parsing. Most of a large class has nothing to do with its
 * one wait, and parsing it all would slow every start.
 */
final class Shortlist {
  /** How many calls may lie between a loop and its task's entry, or its wait. */
  private static final int DEPTH = 4;

  /** The signatures of the methods to parse. */
  final Set<String> worthParsing = new HashSet<>();

  /**
   * The methods that a task may reach from code of another class: private ones that only nested
   * classes call, in a class that hands tasks on, and the step that a task's superclass leaves to
   * it.
   */
  final Set<String> nestedEntries = new HashSet<>();

  final Skim skim;

  private Shortlist(Skim skim) {
    this.skim = skim;
  }

  /** For a class whose loops and tasks a table follows. */
  static Shortlist ofTabled(Skim skim) {
    Shortlist list = new Shortlist(skim);
    list.add(skim.having(Sign.LIFETIME));
    list.add(skim.having(Sign.MAKES_QUEUE));
    return list;
  }

  /** Has only the ways to a task's submission. */
  static Shortlist ofSubmissions(Skim skim) {
    Shortlist list = new Shortlist(skim);
    list.add(callersOf(skim.having(Sign.HANDS_ON)));
    return list;
  }

  static Shortlist ofAll(Skim skim, ClassFile file) {
    Shortlist list = new Shortlist(skim);
    list.choose(file);
    return list;
  }

  private void choose(ClassFile file) {
    Set<Method> handing = skim.having(Sign.HANDS_ON);
    Set<Method> takers = callersOf(skim.having(Sign.TAKES));
    Set<Method> waiters = callersOf(skim.having(Sign.WAITS));
    waiters.addAll(takers);
    List<Method> entries = new ArrayList<>();
    List<Method> acceptors = new ArrayList<>();
    for (Method method : skim.methods()) {
      if ((!handing.isEmpty() && isOnlyCalledFromNested(method))
          || (waiters.contains(method) && isInheritedStep(method, file))) {
        nestedEntries.add(method.signature);
        entries.add(method);
      } else if (CallGraph.isEntry(method.signature) || isTasksLambda(method)) {
        entries.add(method);
      }
      if (Shape.servesByName(method.signature)) {
        worthParsing.add(method.signature);
      }
      if (method.signature.equals("execute(Ljava/lang/Runnable;)V")
          || (method.roles.contains("execute") && method.signature.endsWith("Runnable;)V"))) {
        acceptors.add(method);
      }
    }
    Set<Method> inTasks = calleesOf(entries);
    add(calleesOf(acceptors));
    addLoops(inTasks, takers, waiters);
    addRepeats(inTasks);
    addCallbacks();
    add(skim.having(Sign.RUNS));
    add(skim.having(Sign.LIFETIME));
    add(skim.having(Sign.JOINS));
    add(within(inTasks, callersOf(skim.having(Sign.JOINS))));
    boolean movesTasks =
        !handing.isEmpty()
            || !skim.having(Sign.RUNS).isEmpty()
            || !skim.having(Sign.MAY_RUN).isEmpty();
    if (movesTasks && !(takers.isEmpty() && acceptors.isEmpty())) {
      add(takers);
      add(handing);
      add(skim.having(Sign.MAY_RUN));
      add(skim.having(Sign.FEEDS));
    }
  }

  /** Adds the loops that may be a worker's, what leads to them, and the ways to their waits. */
  private void addLoops(Set<Method> inTasks, Set<Method> takers, Set<Method> waiters) {
    List<Method> looping = new ArrayList<>();
    for (Method method : skim.having(Sign.LOOPS)) {
      boolean hasSign = waiters.contains(method) || skim.having(Sign.STOPS).contains(method);
      if (inTasks.contains(method) || (hasSign && mayReturnNothing(method))) {
        looping.add(method);
      }
    }
    Set<Method> leading = callersOf(looping);
    Set<Method> inLoops = calleesOf(looping);
    add(looping);
    add(within(inTasks, leading));
    add(within(waiters, leading));
    add(within(waiters, inLoops));
    add(within(callersOf(skim.having(Sign.RUNS)), inLoops));
    add(within(callersOf(skim.having(Sign.MAY_RUN)), inLoops));
    add(within(skim.having(Sign.HANDS_ON), inLoops));
    if (!Collections.disjoint(takers, looping)) {
      add(skim.having(Sign.FEEDS));
    }
  }

  /** Adds the tasks that hand something on, with their loops, and those that may flush a batch. */
  private void addRepeats(Set<Method> inTasks) {
    Set<Method> handing = callersOf(skim.having(Sign.HANDS_ON));
    if (handing.isEmpty()) {
      return;
    }
    if (skim.declares("add(") && skim.declares("run()V")) {
      add(skim.having(Sign.HANDS_ON));
      add(within(inTasks, skim.having(Sign.ITERATES)));
    }
    if (!Collections.disjoint(inTasks, handing)) {
      add(within(inTasks, handing));
      add(within(inTasks, callersOf(skim.having(Sign.ITERATES))));
    }
    Set<Method> flushing = within(inTasks, callersOf(skim.having(Sign.EMPTIES)));
    if (!flushing.isEmpty()) {
      add(flushing);
      add(handing);
    }
  }

  /** Adds each lambda that leads to a method which makes it again and adds a stage. */
  private void addCallbacks() {
    for (Method method : callersOf(skim.having(Sign.CONTINUES))) {
      if (!method.makers.isEmpty()) {
        add(within(calleesOf(List.of(method)), callersOf(method.makers)));
      }
    }
  }

  /** A lambda's maker is parsed too, as only that shows what the lambda is. */
  private void add(Collection<Method> methods) {
    for (Method method : methods) {
      worthParsing.add(method.signature);
      if (isTasksLambda(method) || method.roles.contains("execute")) {
        for (Method maker : method.makers) {
          worthParsing.add(maker.signature);
        }
      }
    }
  }

  private static boolean isTasksLambda(Method method) {
    return method.roles.contains("run")
        || method.roles.contains("call")
        || method.roles.contains("get");
  }

  private static boolean mayReturnNothing(Method method) {
    String signature = method.signature;
    return !signature.endsWith(";")
        || signature.endsWith(")Ljava/lang/Object;")
        || signature.endsWith("/Void;")
        || signature.endsWith("Unit;");
  }

  /**
   * A superclass's {@code run} often does the book-keeping, and calls a {@code body} that loops.
   */
  private boolean isInheritedStep(Method method, ClassFile file) {
    if (!skim.having(Sign.LOOPS).contains(method)
        || !method.signature.endsWith("()V")
        || !method.callers.isEmpty()
        || (method.access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC)) != 0
        || CallGraph.isEntry(method.signature)) {
      return false;
    }
    List<String> supertypes = file.supertypes();
    String superclass = supertypes.get(supertypes.size() - 1);
    return !superclass.startsWith("java/")
        && TaskSites.isRunnable(file.loader, superclass, new HashSet<>());
  }

  private static boolean isOnlyCalledFromNested(Method method) {
    for (Method caller : method.callers) {
      if (!caller.signature.startsWith("access$")) {
        return false;
      }
    }
    return (method.access & Opcodes.ACC_PRIVATE) != 0 && method.makers.isEmpty();
  }

  private static Set<Method> within(Set<Method> bounds, Set<Method> methods) {
    Set<Method> common = new HashSet<>(methods);
    common.retainAll(bounds);
    return common;
  }

  private static Set<Method> callersOf(Collection<Method> methods) {
    return spread(methods, false);
  }

  private static Set<Method> calleesOf(Collection<Method> methods) {
    return spread(methods, true);
  }

  /** Returns some methods and those that they call, or that call them. */
  private static Set<Method> spread(Collection<Method> from, boolean down) {
    Set<Method> reached = new HashSet<>(from);
    Collection<Method> edge = from;
    for (int depth = 0; depth < DEPTH && !edge.isEmpty(); depth++) {
      List<Method> next = new ArrayList<>();
      for (Method method : edge) {
        for (Method neighbour : down ? method.callees : method.callers) {
          if (reached.add(neighbour)) {
            next.add(neighbour);
          }
        }
      }
      edge = next;
    }
    return reached;
  }
}
