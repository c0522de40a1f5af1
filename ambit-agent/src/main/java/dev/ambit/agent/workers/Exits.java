package dev.ambit.agent.workers;

import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** What can end a loop, judged by the few instructions before each branch that leaves it. */
final class Exits {
  /** What a branch tests. */
  enum Test {
    /** Whether a service is running, or has been told to stop. */
    STOP_FLAG,
    /** Any other sign of whether a service is still up, which a stream may have too. */
    LIFE_CYCLE,
    INTERRUPT,
    /** Whether the work was called off or has failed, or its thread or executor is gone. */
    CANCELLATION,
    /** Any other boolean that an object keeps. */
    FLAG,
    /** Whether an iterator or a cursor has more. */
    ITERATOR,
    /** Whether a stream has more. */
    STREAM,
    COUNTER,
    EMPTY,
    NULL,
    OTHER
  }

  private static final List<String> LIFE_CYCLE =
      List.of(
          "run",
          "clos",
          "stop",
          "shut",
          "activ",
          "alive",
          "terminat",
          "open",
          "connected",
          "started",
          "dispos",
          "destroy",
          "quit",
          "exit",
          "halt",
          "kill",
          "keep",
          "continu",
          "listening",
          "state");

  private static final Set<String> ITERATIONS =
      Set.of("hasNext", "hasMoreElements", "hasRemaining");

  private final Code code;
  private final BitSet loop;
  private final Set<Test> exits = EnumSet.noneOf(Test.class);
  private final Set<Test> all = EnumSet.noneOf(Test.class);

  Exits(Code code, BitSet loop) {
    this.code = code;
    this.loop = loop;
    boolean inHandler = !code.reachable(0, new BitSet()).intersects(loop);
    for (int at = loop.nextSetBit(0); at >= 0; at = loop.nextSetBit(at + 1)) {
      List<Integer> successors = code.successors(at);
      if (successors.size() > 1) {
        Test test = testAt(at);
        boolean evident =
            inHandler || test == Test.ITERATOR || (test == Test.COUNTER && all.isEmpty());
        all.add(test);
        for (int next : successors) {
          // Any other branch that can only throw is a failure, not an end.
          if (!loop.get(next) && (evident || code.returnsIn(code.reachable(next, loop)))) {
            exits.add(test);
          }
        }
      }
    }
  }

  boolean has(Test test) {
    return exits.contains(test) || (test == Test.LIFE_CYCLE && exits.contains(Test.STOP_FLAG));
  }

  /** Returns whether only a flag or an interrupt can end it, perhaps once its queue is empty. */
  boolean areFlags() {
    return areAll(EnumSet.of(Test.LIFE_CYCLE, Test.INTERRUPT, Test.CANCELLATION, Test.FLAG));
  }

  /** Returns whether only the end of some service, or an interrupt, can end it. */
  boolean areStops() {
    return areAll(EnumSet.of(Test.LIFE_CYCLE, Test.INTERRUPT));
  }

  /** Returns whether it goes on until it is told to stop, as periodic work does. */
  boolean areOrders() {
    return areAll(EnumSet.of(Test.LIFE_CYCLE, Test.INTERRUPT, Test.CANCELLATION));
  }

  private boolean areAll(Set<Test> wanted) {
    wanted.add(Test.STOP_FLAG);
    for (Test test : wanted) {
      if (all.contains(test)) {
        wanted.add(Test.EMPTY);
        break;
      }
    }
    return wanted.containsAll(exits);
  }

  private Test testAt(int branch) {
    int opcode = code.instructions[branch].getOpcode();
    boolean comparesTwo = opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ACMPNE;
    Test test = valueBefore(branch, comparesTwo ? 2 : 1, true);
    boolean ofNull = opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL;
    boolean ofObjects = opcode == Opcodes.IF_ACMPEQ || opcode == Opcodes.IF_ACMPNE;
    AbstractInsnNode last = code.instructions[branch - 1];
    // Elsewhere than in a thread's body, a comparison of threads is about who owns a lock.
    boolean ofThreads = ofObjects && CallGraph.isEntryName(code.method.name) && isMachinery(last);
    boolean calledOff =
        ofNull ? isMachinery(last) || isFailure(last) : !comparesTwo && isPeriod(last);
    if (test == Test.OTHER && (ofThreads || calledOff)) {
      return Test.CANCELLATION;
    }
    if (ofObjects && test == Test.OTHER && isStageOfLife(last) && isField(branch - 2)) {
      return Test.FLAG;
    }
    return ofNull && test != Test.STREAM ? Test.NULL : test;
  }

  private static boolean isMachinery(AbstractInsnNode value) {
    return value instanceof FieldInsnNode field
        ? isMachinery(field.desc)
        : value instanceof MethodInsnNode call && call.name.equals("currentThread");
  }

  private static boolean isMachinery(String type) {
    return type.equals("Ljava/lang/Thread;")
        || type.contains("Executor")
        || type.contains("Scheduler")
        || type.contains("Timer");
  }

  /** A period of zero turns a timer off. */
  private static boolean isPeriod(AbstractInsnNode compared) {
    AbstractInsnNode value = compared;
    if (value.getOpcode() == Opcodes.LCMP && value.getPrevious().getOpcode() == Opcodes.LCONST_0) {
      value = value.getPrevious().getPrevious();
    }
    String name =
        value instanceof FieldInsnNode field
            ? field.name
            : value instanceof MethodInsnNode getter ? getter.name : "";
    return name.contains("nterval") || name.contains("eriod");
  }

  /** A future's callback gets the failure, if there is one, as its last parameter. */
  private boolean isFailure(AbstractInsnNode value) {
    String parameters = code.method.desc;
    int slots = (Type.getArgumentsAndReturnSizes(parameters) >> 2) - (code.isStatic() ? 1 : 0);
    return parameters.contains("Ljava/lang/Throwable;)")
        && value instanceof VarInsnNode load
        && load.var == slots - 1;
  }

  private static boolean isStageOfLife(AbstractInsnNode value) {
    return value instanceof FieldInsnNode constant
        && constant.getOpcode() == Opcodes.GETSTATIC
        && named(constant.name, true, Test.OTHER) != Test.OTHER;
  }

  /** Returns whether an instruction reads a field of this object, which may be an atomic one. */
  private boolean isField(int place) {
    int at = place;
    while (at > 0
        && (code.instructions[at].getOpcode() == Opcodes.CHECKCAST
            || code.instructions[at].getOpcode() == Opcodes.GETFIELD
            || (code.instructions[at] instanceof MethodInsnNode call
                && call.owner.contains("/atomic/")))) {
      at--;
    }
    return at < place && code.isThis(code.instructions[at]);
  }

  /**
   * Returns whether the loop fills a variable from a service's state, as one read under a lock is.
   */
  private boolean mirrorsLifeCycle(int variable) {
    for (int at = loop.nextSetBit(0); at >= 0; at = loop.nextSetBit(at + 1)) {
      if (code.instructions[at] instanceof VarInsnNode store
          && store.var == variable
          && store.getOpcode() >= Opcodes.ISTORE
          && EnumSet.of(Test.LIFE_CYCLE, Test.STOP_FLAG).contains(valueBefore(at, 1, false))) {
        return true;
      }
    }
    return false;
  }

  /** Judges the instructions that compute the values which are on the stack at some place. */
  private Test valueBefore(int place, int values, boolean followVariables) {
    AbstractInsnNode[] instructions = code.instructions;
    Test test = Test.OTHER;
    boolean ofThisObject = true;
    int missing = values;
    for (int at = place - 1; at >= 0 && missing > 0; at--) {
      AbstractInsnNode instruction = instructions[at];
      int step = instruction.getOpcode();
      if (instruction instanceof MethodInsnNode call) {
        if (ITERATIONS.contains(call.name)
            || (call.name.equals("next") && call.desc.equals("()Z"))) {
          return Test.ITERATOR;
        }
        if (call.name.startsWith("read")) {
          return Test.STREAM;
        }
        if (call.name.equals("isEmpty")) {
          return Test.EMPTY;
        }
        if (isMachinery(call.owner)
            && (call.name.equals("isShutdown") || call.name.equals("isClosed"))
            && code.instructions[at - 1] instanceof VarInsnNode) {
          return Test.CANCELLATION;
        }
        boolean isBoolean = call.desc.endsWith(")Z");
        test = test == Test.OTHER || test == Test.FLAG ? named(call.name, isBoolean, test) : test;
        test =
            test == Test.OTHER
                    && (call.owner.endsWith("/AtomicBoolean")
                        || (isBoolean && call.owner.endsWith("/CountDownLatch"))
                        || (isBoolean && call.name.startsWith("access$")))
                ? Test.FLAG
                : test;
        missing += Type.getArgumentCount(call.desc);
        missing -= step == Opcodes.INVOKESTATIC ? 1 : 0;
      } else if (instruction instanceof FieldInsnNode field) {
        boolean isBoolean = field.desc.equals("Z") || test == Test.FLAG;
        test = test == Test.OTHER && isBoolean ? Test.FLAG : test;
        test = test == Test.OTHER || test == Test.FLAG ? named(field.name, isBoolean, test) : test;
        // Any other latch than a service's is waited for by the operation that counts it down.
        ofThisObject &= test != Test.FLAG || !field.desc.endsWith("/CountDownLatch;");
        missing -= step == Opcodes.GETSTATIC ? 1 : 0;
        // An anonymous class keeps the variables that it captures in fields.
        ofThisObject &= !field.name.startsWith("val$");
      } else if (instruction instanceof VarInsnNode variable && step <= Opcodes.ALOAD) {
        if (step != Opcodes.ALOAD && isCounter(variable.var)) {
          return Test.COUNTER;
        }
        if (followVariables && mirrorsLifeCycle(variable.var)) {
          return Test.LIFE_CYCLE;
        }
        ofThisObject &= code.isThis(variable);
        missing--;
      } else if (instruction instanceof IincInsnNode) {
        return Test.COUNTER;
      } else if (step == Opcodes.LCMP || (step >= Opcodes.IADD && step <= Opcodes.LXOR)) {
        missing++;
      } else if (step >= Opcodes.ACONST_NULL && step <= Opcodes.LDC) {
        missing--;
      } else if (instruction instanceof JumpInsnNode) {
        return Test.OTHER;
      }
    }
    return ofThisObject || test == Test.INTERRUPT ? test : Test.OTHER;
  }

  private static Test named(String name, boolean isBoolean, Test otherwise) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (lower.contains("interrupted")) {
      return Test.INTERRUPT;
    }
    if (isBoolean && Shape.isStopFlag(name)) {
      return Test.STOP_FLAG;
    }
    if (isBoolean && lower.contains("cancel")) {
      return Test.CANCELLATION;
    }
    for (String word : LIFE_CYCLE) {
      if (lower.contains(word) && (isBoolean || word.equals("state"))) {
        return Test.LIFE_CYCLE;
      }
    }
    return otherwise;
  }

  private boolean isCounter(int variable) {
    for (int at = loop.nextSetBit(0); at >= 0; at = loop.nextSetBit(at + 1)) {
      AbstractInsnNode instruction = code.instructions[at];
      if (instruction instanceof IincInsnNode step && step.var == variable) {
        return true;
      }
      int before = at == 0 ? -1 : code.instructions[at - 1].getOpcode();
      boolean adds = before == Opcodes.IADD || before == Opcodes.LADD;
      boolean subtracts = before == Opcodes.ISUB || before == Opcodes.LSUB;
      if (instruction instanceof VarInsnNode store
          && store.var == variable
          && (adds || subtracts)) {
        return true;
      }
    }
    return false;
  }
}
