package dev.ambit.agent.workers;

import static dev.ambit.agent.workers.Shape.BATCHES;
import static dev.ambit.agent.workers.Shape.BLOCKS;
import static dev.ambit.agent.workers.Shape.BODY;
import static dev.ambit.agent.workers.Shape.COMBINES;
import static dev.ambit.agent.workers.Shape.CONTENDED;
import static dev.ambit.agent.workers.Shape.ENDLESS;
import static dev.ambit.agent.workers.Shape.ENDS_WHEN_EMPTY;
import static dev.ambit.agent.workers.Shape.PASSING;
import static dev.ambit.agent.workers.Shape.SERVES;
import static dev.ambit.agent.workers.Shape.SUSPECT;
import static dev.ambit.agent.workers.Shape.TIMED;

import dev.ambit.agent.weave.Transformer;
import dev.ambit.agent.workers.Code.Call;
import dev.ambit.agent.workers.Exits.Test;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds the methods of one class that have the shape of a worker's loop.
 *
 * <p>There are three shapes. A loop that <em>takes</em> from a queue is judged as it runs, by who
 * feeds that queue. A loop that <em>serves</em> gives no such evidence: it selects, accepts, or
 * works and waits until it is stopped. And a task that takes and then submits itself again is a
 * loop too. What has an evident end is none of these: a loop over an iterator or a stream, a
 * counted wait, a wait that does nothing else, a retry, and a method that fetches an object for its
 * caller or puts back what it took.
 */
final class LoopFinder {
  private static final String[] FETCHES = {
    "await",
    "waitFor",
    "take",
    "dequeue",
    "getTask",
    "getJob",
    "getWork",
    "nextTask",
    "nextJob",
    "nextEvent",
    "nextMessage",
    "getNextTask",
    "getNextJob",
    "getNextEvent",
    "getNextMessage"
  };

  /** The {@link Shape} of each method that has such a loop. */
  final Map<Code, Integer> loops = new LinkedHashMap<>();

  /** The {@link Shape} of each take in one. */
  final Map<Call, Integer> takes = new LinkedHashMap<>();

  /** The other waits in the loops that take. */
  final Set<Call> waits = new LinkedHashSet<>();

  /** The puts, each with its take, of the queues that are drained by whoever comes along. */
  final Map<Call, Call> sends = new LinkedHashMap<>();

  final Set<Call> receives = new LinkedHashSet<>();

  /** The tasks that always set themselves again, and take from no queue. */
  final Set<Code> periodic = new LinkedHashSet<>();

  private final CallGraph graph;
  private final Set<Code> inBody = new LinkedHashSet<>();

  LoopFinder(CallGraph graph) {
    this.graph = graph;
    for (Code entry : graph.entries) {
      inBody.add(entry);
      inBody.addAll(graph.reachedFrom(entry.calls));
    }
    for (Code code : graph.methods()) {
      if (graph.acceptors.contains(code) || isGeneratorsBody(code)) {
        continue;
      }
      if (Shape.servesByName(code.method.name.concat(code.method.desc))) {
        add(code, SERVES | PASSING);
      }
      if (code.returnsNothing()) {
        for (BitSet loop : code.loops()) {
          judge(code, loop);
        }
        if (graph.entries.contains(code) && !loops.containsKey(code)) {
          judgeRepeats(code);
        }
        if (!loops.containsKey(code)) {
          judgeRelay(code);
        }
        if (Shape.has(loops.getOrDefault(code, COMBINES), COMBINES)) {
          judgeLooks(code);
        }
      }
      if (graph.callbacks.contains(code) && new Repeats(graph, code).always()) {
        add(code, BODY | SERVES);
      }
    }
  }

  /** A method that starts whichever job is next is one round of a loop that its callers share. */
  private void judgeRelay(Code code) {
    for (Call take : takesAmong(code.calls)) {
      // A concurrent queue follows its tasks without help.
      boolean runsNext = code.isLocked(take) && code.handsOn(take, CallKind.RUN);
      if ((runsNext || relays(take)) && addSends(code, take, true)) {
        add(code, COMBINES);
      }
    }
  }

  /** As {@link #judgeRelay}, where a job stays at the head of the queue until it is done. */
  private void judgeLooks(Code code) {
    for (Call look : code.calls) {
      if (CallKind.peeks(look.node().owner, look.node().name)
          && code.givesAway(look)
          && addSends(code, look, relays(look))) {
        add(code, COMBINES);
      }
    }
  }

  /** An executor's own tasks are followed by {@link TaskSites}. */
  private boolean relays(Call take) {
    return graph.acceptors.isEmpty() && take.in().handsOn(take, CallKind.SUBMIT);
  }

  private static boolean isGeneratorsBody(Code code) {
    return code.method.desc.contains("Ldev/ambit/coroutines/Emitter;");
  }

  private void judgeRepeats(Code task) {
    Repeats repeats = new Repeats(graph, task);
    boolean endless = repeats.always() || repeats.sweeps();
    int shape = BODY | (endless ? ENDLESS | SUSPECT : 0);
    List<Call> taking = takesAmong(graph.outwardFrom(task.calls));
    if (repeats.mayDo() && addTakes(task, taking, shape)) {
      return;
    }
    // Each sender submits the same task, which then takes whichever message is first.
    List<Call> posted = new ArrayList<>();
    for (Call take : taking) {
      if (take.in().receiverOf(take) instanceof FieldInsnNode
          && repeats.isSubmittedWithPutFor(take)) {
        posted.add(take);
      }
    }
    if (addTakes(task, posted, shape | SUSPECT)) {
      return;
    }
    if (endless || repeats.flushes() || repeats.isBatch()) {
      add(task, BODY | SERVES | (endless ? 0 : PASSING));
    }
    if (endless) {
      periodic.add(task);
    }
  }

  private void judge(Code code, BitSet loop) {
    List<Call> direct = new ArrayList<>();
    for (Call call : code.calls) {
      if (loop.get(call.at())) {
        direct.add(call);
      }
    }
    List<Call> calls = graph.outwardFrom(direct);
    Set<CallKind> kinds = EnumSet.noneOf(CallKind.class);
    for (Call call : calls) {
      kinds.add(call.kind());
    }
    boolean works =
        kinds.contains(CallKind.OTHER)
            || kinds.contains(CallKind.RUN)
            || kinds.contains(CallKind.SUBMIT)
            || kinds.contains(CallKind.PUT);
    List<Call> taking = takesAmong(calls);
    if (inBody.contains(code) && direct.size() == 1 && isStepOfOuterClass(direct.get(0))) {
      add(code, BODY | SERVES);
      return;
    }
    if (!works && taking.isEmpty()) {
      return;
    }
    Exits exits = new Exits(code, loop);
    boolean body = inBody.contains(code);
    int shape = (body ? BODY : 0) | (exits.areFlags() ? ENDLESS : 0);
    if (exits.has(Test.ITERATOR)) {
      return;
    }
    boolean plainlyServes = graph.entries.contains(code) || (body && exits.areFlags());
    int serving = SERVES | (plainlyServes ? 0 : PASSING);
    if (works && kinds.contains(CallKind.SELECT) && (body || exits.areFlags() || accepts(direct))) {
      add(code, shape | serving);
      return;
    }
    // A service may count its rounds too, and then submit itself again.
    boolean counted =
        exits.has(Test.COUNTER)
            && !(body && exits.has(Test.LIFE_CYCLE) && new Repeats(graph, code).mayDo());
    boolean blocks = kinds.contains(CallKind.TAKE) || kinds.contains(CallKind.TIMED_POLL);
    if (counted && blocks && !exits.has(Test.NULL)) {
      return;
    }
    if (works
        && !counted
        && (serves(body, exits, kinds, calls, taking)
            || (body && taking.isEmpty() && listens(code, exits, direct, calls)))) {
      shape |= taking.isEmpty() || neverAsks(code, loop, taking, calls) ? SERVES : SUSPECT;
    }
    if (Shape.has(shape, SERVES)) {
      add(code, shape | serving);
    } else if (!exits.has(Test.STREAM) && (works || blocks)) {
      // The take that comes before the loop is its first.
      taking.addAll(takesAmong(code.calls));
      boolean endsWhenEmpty = exits.has(Test.NULL) || (exits.has(Test.EMPTY) && !exits.areFlags());
      if (addTakes(code, taking, shape | (endsWhenEmpty ? ENDS_WHEN_EMPTY : 0))) {
        for (Call call : calls) {
          if (call.kind().waits()) {
            waits.add(call);
          }
        }
      }
    }
  }

  /**
   * Returns whether a task's main loop gets its work by a call that may wait for it: it reads its
   * object's socket, reads until a flag stops it, acts whenever it is woken, or asks its owner for
   * the next job.
   */
  private boolean listens(Code code, Exits exits, List<Call> direct, List<Call> calls) {
    boolean isWoken = false;
    for (Call call : calls) {
      isWoken |= call.kind() == CallKind.WAIT && !call.node().name.startsWith("park");
    }
    boolean listens = false;
    for (Call call : direct) {
      MethodInsnNode node = call.node();
      boolean reads = node.name.startsWith("read");
      boolean acts =
          call.kind() == CallKind.OTHER && node.desc.endsWith(")V") && !node.name.equals("<init>");
      AbstractInsnNode source = code.receiverOf(call);
      boolean fetches =
          Transformer.startsWithAny(node.name, FETCHES)
              && node.desc.endsWith(";")
              && !node.owner.startsWith("java/")
              && source instanceof FieldInsnNode field
              && !field.name.startsWith("val$");
      listens |=
          (reads && graph.skim.hasSocket)
              || (isWoken && acts && code.method.name.equals("run"))
              || ((reads || node.name.startsWith("access$")) && exits.areFlags())
              || (fetches && exits.has(Test.NULL));
    }
    return listens && graph.isMain(code);
  }

  /** A client may select too, but only a server waits in {@code accept}. */
  private static boolean accepts(List<Call> calls) {
    for (Call call : calls) {
      if (call.kind() == CallKind.SELECT && call.node().owner.endsWith("ServerSocket")) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether a loop can go round for ever without a take or a wait that would judge it. */
  private static boolean neverAsks(Code code, BitSet loop, List<Call> taking, List<Call> calls) {
    BitSet rest = (BitSet) loop.clone();
    for (Call call : calls) {
      if (call.kind().waits() || taking.contains(call)) {
        if (call.in() != code) {
          return false;
        }
        rest.clear(call.at());
      }
    }
    BitSet head = new BitSet();
    head.set(loop.nextSetBit(0));
    return code.leadingTo(head, rest).intersects(head);
  }

  /** A task that only calls its owner until that says to stop has no evident end. */
  private boolean isStepOfOuterClass(Call call) {
    return graph.isOuter(call.node().owner)
        && call.node().desc.endsWith(")Z")
        && call.node().getNext() instanceof JumpInsnNode test
        && test.getOpcode() == Opcodes.IFEQ;
  }

  /** Returns whether a loop that does some work looks as if it did so for anyone. */
  private static boolean serves(
      boolean body, Exits exits, Set<CallKind> kinds, List<Call> calls, List<Call> taking) {
    boolean waits =
        kinds.contains(CallKind.WAIT)
            || kinds.contains(CallKind.PAUSE)
            || kinds.contains(CallKind.RECEIVE)
            || kinds.contains(CallKind.TAKE)
            || kinds.contains(CallKind.TIMED_POLL);
    boolean awaitsWork = body && kinds.contains(CallKind.RECEIVE);
    for (Call call : calls) {
      awaitsWork |= call.kind() == CallKind.WAIT && body && isInInnerLoop(call);
    }
    for (Call take : taking) {
      awaitsWork |= waits && take.in().isLocked(take);
    }
    if (!body) {
      return awaitsWork
          || exits.has(Test.STOP_FLAG)
          || ((waits || exits.has(Test.INTERRUPT)) && exits.areStops());
    }
    return awaitsWork
        || exits.areStops()
        || exits.has(Test.LIFE_CYCLE)
        || (waits && exits.areFlags())
        || (kinds.contains(CallKind.RUN) && exits.has(Test.NULL) && taking.isEmpty());
  }

  /**
   * Returns whether a wait has a loop of its own that does nothing else, as a wait for work has.
   */
  private static boolean isInInnerLoop(Call wait) {
    int around = 0;
    for (BitSet loop : wait.in().loops()) {
      around += loop.get(wait.at()) ? 1 : 0;
    }
    return around > 1;
  }

  private List<Call> takesAmong(List<Call> calls) {
    List<Call> found = new ArrayList<>();
    for (Call call : calls) {
      if (call.kind().takes()
          && graph.calleeOf(call) == null
          && (mayBeConcurrent(call) || call.in().isLocked(call))
          && !call.in().makesReceiverOf(call)
          && !call.in().putsBack(call)) {
        found.add(call);
      }
    }
    return found;
  }

  private static boolean mayBeConcurrent(Call call) {
    String owner = call.node().owner;
    return !owner.endsWith("List")
        && !owner.equals("java/util/ArrayDeque")
        && !owner.equals("java/util/PriorityQueue")
        && !(call.kind() == CallKind.POLL && owner.equals("java/lang/ref/ReferenceQueue"));
  }

  /** Returns whether any of the takes makes the method a worker's loop. */
  private boolean addTakes(Code code, List<Call> taking, int shape) {
    if (taking.isEmpty()) {
      return false;
    }
    boolean neverWaits = !graph.entries.contains(code);
    for (Call take : taking) {
      neverWaits &= take.kind() == CallKind.POLL;
    }
    boolean combines = false;
    for (Call take : taking) {
      combines |=
          !Shape.has(shape, ENDLESS | SUSPECT) && addSends(code, take, neverWaits && relays(take));
    }
    boolean handsOn = Shape.has(shape, BODY) || !graph.calls(CallKind.SUBMIT).isEmpty();
    for (Call take : taking) {
      if (combines) {
        shape |= COMBINES | (batches(take) ? BATCHES : 0);
        continue;
      }
      int call = take.kind() == CallKind.TAKE ? BLOCKS : take.kind() == CallKind.POLL ? 0 : TIMED;
      boolean mailbox =
          take.in().isLocked(take)
              || (take.node().name.equals("dequeue")
                  && !(take.in().receiverOf(take) instanceof VarInsnNode));
      boolean contended = isAwaited(take, taking) || (handsOn && mailbox);
      takes.put(take, call | (contended ? CONTENDED : 0));
    }
    add(code, shape);
    return true;
  }

  /** Returns whether any of a loop's takes waits for what this one takes from. */
  private static boolean isAwaited(Call take, List<Call> taking) {
    for (Call other : taking) {
      if (other.kind() != CallKind.POLL
          && other.node().owner.equals(take.node().owner)
          && other.in().originOf(other).equals(take.in().originOf(take))) {
        return true;
      }
    }
    return false;
  }

  /** A method with several loops ends on an empty queue only if all of them do. */
  private void add(Code code, int shape) {
    int earlier = loops.getOrDefault(code, ENDS_WHEN_EMPTY);
    loops.put(code, ((earlier | shape) & ~ENDS_WHEN_EMPTY) | (earlier & shape));
  }

  /**
   * Notes a take's puts, and returns true, if some method makes one and then calls the loop, or if
   * the loop only relays what it takes.
   */
  private boolean addSends(Code loop, Call take, boolean relays) {
    AbstractInsnNode queue = take.in().receiverOf(take);
    if ((take.kind().takes() && take.kind() != CallKind.POLL)
        || !take.node().desc.endsWith(";")
        || !(queue instanceof FieldInsnNode)
        || (graph.entries.contains(loop) && !relays)) {
      return false;
    }
    List<Call> puts = new ArrayList<>();
    boolean combines = false;
    for (Call put : graph.calls(CallKind.PUT)) {
      if (put.in().originOf(put).equals(take.in().originOf(take))) {
        puts.add(put);
        combines |=
            relays
                || (put.in() == loop
                    ? !loop.reachable(take.at(), new BitSet()).get(put.at()) && take.in() == loop
                    : graph.reachedFrom(put.in().calls).contains(loop));
      }
    }
    if (combines) {
      for (Call put : puts) {
        sends.put(put, take);
      }
      receives.add(take);
    }
    return combines;
  }

  private static boolean batches(Call take) {
    for (Call call : take.in().calls) {
      if (call.kind() == CallKind.PUT && call.at() > take.at()) {
        return true;
      }
    }
    return false;
  }
}
