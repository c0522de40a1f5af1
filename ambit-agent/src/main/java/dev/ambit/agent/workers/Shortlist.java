package dev.ambit.agent.workers;

import dev.ambit.agent.weave.Transformer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * Says which methods of a class are worth parsing, from a look at their raw bytes. Most of a large
 * class has nothing to do with its one wait, and parsing it all would slow every start.
 *
 * <p>Instructions are not decoded: any bytes that look like a call or a backward jump count as one.
 * That can only make a method be parsed needlessly.
 */
final class Shortlist {
  private static final int FIELD = 9;
  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;
  private static final int METHOD_HANDLE = 15;
  private static final int INVOKE_DYNAMIC = 18;

  /** How many calls may lie between a loop and its task's entry, or its wait. */
  private static final int DEPTH = 4;

  private static final String[] TELLING_NAMES = {
    "take",
    "poll",
    "relaxedPoll",
    "dequeue",
    "drainTo",
    "remove",
    "wait",
    "await",
    "park",
    "sleep",
    "select",
    "accept",
    "rec",
    "idle",
    "acquire",
    "offer",
    "add",
    "enqueue",
    "push",
    "execute",
    "submit",
    "run",
    "call",
    "then",
    "whenComplete",
    "handle",
    "clear",
    "join",
    "blockUntil"
  };

  private static final class Method {
    final String signature;
    final int access;
    final List<Method> callees = new ArrayList<>(0);
    final List<Method> callers = new ArrayList<>(0);
    int start;
    int end;
    boolean loops;
    boolean isLambda;

    Method(String signature, int access) {
      this.signature = signature;
      this.access = access;
    }
  }

  /** What a constant means to the method that uses it. */
  private enum Sign {
    /** Matters only to a loop, which may be in a caller. */
    IN_LOOP,
    /** Matters if the method has a loop, which it may stop. */
    STOPS,
    /** Matters by itself. */
    ALWAYS,
    /** Gives a task to an executor or a thread, which may be how a task repeats. */
    HANDS_ON,
    /** Adds to a queue, which matters if the class also takes from one. */
    FEEDS,
    /** Adds a stage to a future, which may be how a callback repeats. */
    CONTINUES,
    /** Clears or replaces a collection, which may be a batch. */
    EMPTIES,
    /** Makes a lambda that may be a task or an executor. */
    MAKES_TASK
  }

  /** The signatures of the methods to parse. */
  final Set<String> worthParsing = new HashSet<>();

  /** The private methods that only nested classes call, in a class that hands tasks on. */
  final Set<String> nestedEntries = new HashSet<>();

  /** Whether the class uses a field that holds a connected socket. */
  boolean hasSocket;

  private final ClassReader reader;
  private final byte[] bytes;
  private final char[] buffer;
  private final Map<String, Method> methods = new HashMap<>();

  private final Map<Sign, List<Method>> users = new HashMap<>();

  // By the index of the constant.
  private final @Nullable Sign[] signs;
  private final @Nullable Method[] own;

  Shortlist(ClassReader reader, byte[] bytes) {
    this.reader = reader;
    this.bytes = bytes;
    buffer = new char[reader.getMaxStringLength()];
    signs = new Sign[reader.getItemCount()];
    own = new Method[signs.length];
    readMethods();
    readConstants();
    for (Method method : methods.values()) {
      scan(method);
    }
    choose();
  }

  /** Returns the methods that use a constant of some meaning. */
  private List<Method> having(Sign sign) {
    List<Method> found = users.get(sign);
    if (found == null) {
      found = new ArrayList<>();
      users.put(sign, found);
    }
    return found;
  }

  private void readMethods() {
    int at = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
    for (boolean ofMethods : new boolean[] {false, true}) {
      int count = reader.readUnsignedShort(at);
      at += 2;
      for (; count > 0; count--) {
        Method method =
            ofMethods ? new Method(signatureAt(at + 2), reader.readUnsignedShort(at)) : null;
        int attributes = reader.readUnsignedShort(at + 6);
        for (at += 8; attributes > 0; attributes--, at += 6 + reader.readInt(at + 2)) {
          if (method != null && "Code".equals(reader.readUTF8(at, buffer))) {
            method.start = at + 14;
            method.end = method.start + reader.readInt(at + 10);
            methods.put(method.signature, method);
          }
        }
      }
    }
  }

  private String signatureAt(int at) {
    return reader.readUTF8(at, buffer).concat(reader.readUTF8(at + 2, buffer));
  }

  private void readConstants() {
    int self = reader.readUnsignedShort(reader.header + 2);
    for (int index = 1; index < signs.length; index++) {
      int at = reader.getItem(index);
      int tag = at == 0 ? 0 : bytes[at - 1];
      if (tag == FIELD || tag == METHOD || tag == INTERFACE_METHOD || tag == INVOKE_DYNAMIC) {
        int named = reader.getItem(reader.readUnsignedShort(at + 2));
        if (tag != FIELD && tag != INVOKE_DYNAMIC && reader.readUnsignedShort(at) == self) {
          own[index] = methods.get(signatureAt(named));
        }
        signs[index] = signOf(tag, at, named);
      }
    }
    for (int index = 1; index < signs.length; index++) {
      int at = reader.getItem(index);
      Method target =
          at != 0 && bytes[at - 1] == METHOD_HANDLE ? own[reader.readUnsignedShort(at + 1)] : null;
      if (target != null) {
        target.isLambda = true;
      }
    }
  }

  private @Nullable Sign signOf(int tag, int at, int named) {
    String name = reader.readUTF8(named, buffer);
    if (tag == INVOKE_DYNAMIC) {
      return CallGraph.isEntryName(name) || name.equals("get") || name.equals("execute")
          ? Sign.MAKES_TASK
          : null;
    }
    String type = reader.readUTF8(named + 2, buffer);
    if (LifetimeSites.mayTell(name, type)) {
      return Sign.ALWAYS;
    }
    if (Exits.isStopFlag(name) || name.equals("isInterrupted")) {
      return Sign.STOPS;
    }
    boolean mayStart = name.equals("start") || name.equals("<init>");
    if (tag == FIELD) {
      hasSocket |=
          !name.startsWith("val$")
              && (type.equals("Ljava/net/Socket;") || type.equals("Ljavax/net/ssl/SSLSocket;"));
      return type.startsWith("Ljava/util/") ? Sign.EMPTIES : null;
    }
    if (Repeats.maySetTimer(name)) {
      return name.startsWith("access$") && !type.endsWith(")V") ? null : Sign.HANDS_ON;
    }
    if (!mayStart && !Transformer.startsWithAny(name, TELLING_NAMES)) {
      return null;
    }
    String owner = reader.readClass(at, buffer);
    if (mayStart) {
      if (owner.equals("java/lang/Thread")) {
        return Sign.HANDS_ON;
      }
      return WorkerHooks.isJdksQueue(owner) ? Sign.ALWAYS : null;
    }
    if (Repeats.addsStage(owner, name)) {
      return Sign.CONTINUES;
    }
    if (name.equals("clear")) {
      return Sign.EMPTIES;
    }
    if (type.equals("()V") && (name.equals("join") || Asides.WAITS_FOR_END.contains(name))) {
      return Sign.ALWAYS;
    }
    CallKind kind = CallKind.of(/* isStatic= */ false, owner, name, type);
    boolean ofQueue =
        owner.contains("Queue") || owner.contains("Deque") || owner.endsWith("LinkedList");
    if (kind == CallKind.PUT) {
      return ofQueue ? Sign.FEEDS : null;
    }
    if (kind.takes() || kind.waits()) {
      return Sign.IN_LOOP;
    }
    return kind == CallKind.SUBMIT ? Sign.HANDS_ON : kind == CallKind.RUN ? Sign.ALWAYS : null;
  }

  private void scan(Method method) {
    for (int at = method.start; at + 2 < method.end; at++) {
      int opcode = bytes[at] & 0xff;
      if (opcode >= Opcodes.GETSTATIC && opcode <= Opcodes.INVOKEDYNAMIC) {
        int index = (bytes[at + 1] & 0xff) << 8 | (bytes[at + 2] & 0xff);
        Method callee = index < own.length ? own[index] : null;
        Sign sign = index < signs.length ? signs[index] : null;
        if (callee != null) {
          method.callees.add(callee);
          callee.callers.add(method);
        }
        if (sign != null && !(sign == Sign.EMPTIES && opcode == Opcodes.GETFIELD)) {
          having(sign).add(method);
        }
      } else if ((opcode >= Opcodes.IFEQ && opcode <= Opcodes.GOTO) || opcode >= Opcodes.IFNULL) {
        int offset = bytes[at + 1] << 8 | (bytes[at + 2] & 0xff);
        method.loops |= offset < 0 && at + offset >= method.start && opcode <= Opcodes.IFNONNULL;
      }
    }
  }

  private void choose() {
    List<Method> handing = having(Sign.HANDS_ON);
    List<Method> making = having(Sign.MAKES_TASK);
    List<Method> entries = new ArrayList<>();
    List<Method> acceptors = new ArrayList<>();
    List<Method> looping = new ArrayList<>();
    for (Method method : methods.values()) {
      if (!handing.isEmpty() && isOnlyCalledFromNested(method)) {
        nestedEntries.add(method.signature);
        entries.add(method);
      } else if (CallGraph.isEntry(method.signature) || (method.isLambda && !making.isEmpty())) {
        entries.add(method);
      }
      if (method.signature.endsWith("Ljava/lang/Runnable;)V")
          && (method.signature.startsWith("execute(") || (method.isLambda && !making.isEmpty()))) {
        acceptors.add(method);
      }
      if (method.loops) {
        looping.add(method);
      }
    }
    Set<Method> inTasks = spread(entries, true);
    Set<Method> chosen = spread(acceptors, true);
    // A task's loops and repeats, and the ways to them.
    looping.addAll(handing);
    for (Method method : spread(looping, false)) {
      if (inTasks.contains(method)) {
        chosen.add(method);
      }
    }
    // A flush, and the methods that add to its batch and submit it.
    Set<Method> flushing =
        handing.isEmpty() ? new HashSet<>() : spread(having(Sign.EMPTIES), false);
    flushing.retainAll(inTasks);
    if (!flushing.isEmpty()) {
      chosen.addAll(flushing);
      chosen.addAll(spread(handing, false));
    }
    // A callback that leads to a stage, and the way there.
    Set<Method> continuing = spread(having(Sign.CONTINUES), false);
    for (Method method : continuing) {
      if (method.isLambda) {
        Set<Method> way = spread(List.of(method), true);
        way.retainAll(continuing);
        chosen.addAll(way);
      }
    }
    List<Method> waiting = having(Sign.IN_LOOP);
    chosen.addAll(spread(waiting, false));
    if (!waiting.isEmpty()) {
      chosen.addAll(having(Sign.FEEDS));
    }
    for (Method method : having(Sign.STOPS)) {
      if (method.loops) {
        chosen.add(method);
      }
    }
    chosen.addAll(having(Sign.ALWAYS));
    if (!chosen.isEmpty()) {
      chosen.addAll(handing);
      chosen.addAll(making);
    }
    for (Method method : chosen) {
      worthParsing.add(method.signature);
    }
  }

  /** Keeps only the ways from one method to a submission, and returns whether there are any. */
  boolean narrowToSubmissionsFrom(String signature) {
    worthParsing.clear();
    for (Method method : spread(having(Sign.HANDS_ON), false)) {
      worthParsing.add(method.signature);
    }
    return worthParsing.contains(signature);
  }

  private static boolean isOnlyCalledFromNested(Method method) {
    for (Method caller : method.callers) {
      if (!caller.signature.startsWith("access$")) {
        return false;
      }
    }
    return (method.access & Opcodes.ACC_PRIVATE) != 0 && !method.isLambda;
  }

  /** Returns some methods and those that they call, or that call them. */
  private static Set<Method> spread(List<Method> from, boolean down) {
    Set<Method> reached = new HashSet<>(from);
    List<Method> edge = from;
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
