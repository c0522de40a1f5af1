package dev.ambit.agent.workers;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Outline;
import dev.ambit.agent.weave.Transformer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * What a class's methods call and whether they loop, from a look at their raw bytes.
 *
 * <p>Instructions are not decoded: any bytes that look like a call or a backward jump count as one.
 * That can only make a method be parsed needlessly.
 */
final class Skim {
  private static final int FIELD = 9;
  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;
  private static final int METHOD_HANDLE = 15;
  private static final int INVOKE_DYNAMIC = 18;

  private static final int ALOAD_0 = 42;
  private static final int ALOAD_3 = 45;

  private static final String[] TELLING_NAMES = {
    "take",
    "poll",
    "peek",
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

  static final class Method {
    final String signature;
    final int access;
    final List<Method> callees = new ArrayList<>(0);
    final List<Method> callers = new ArrayList<>(0);

    /** The methods that make a lambda of it. */
    final List<Method> makers = new ArrayList<>(0);

    /** The names of the interfaces' methods that those lambdas implement. */
    final List<String> roles = new ArrayList<>(0);

    private final int start;
    private final int end;

    private Method(Outline.Member member) {
      signature = member.signature();
      access = member.access();
      start = member.codeStart();
      end = member.codeEnd();
    }
  }

  /** Why a method may matter. */
  enum Sign {
    /** Has a loop over an iterator. */
    ITERATES,
    /** Has any other loop. */
    LOOPS,
    TAKES,
    WAITS,
    /** Adds to a queue. */
    FEEDS,
    /** Looks at what may stop a service. */
    STOPS,
    /** Runs a {@code Runnable} or a {@code Callable}. */
    RUNS,
    /** Runs what may be a subtype of one. */
    MAY_RUN,
    /** Gives a task to an executor or a thread, which may be how a task repeats. */
    HANDS_ON,
    /** Adds a stage to a future, which may be how a callback repeats. */
    CONTINUES,
    /** Clears or replaces a collection, which may be a batch. */
    EMPTIES,
    /** Makes one of the JDK's concurrent queues. */
    MAKES_QUEUE,
    /** Uses the future of something's end. */
    LIFETIME,
    /** Waits for the end of a thread or a server. */
    JOINS,
    /** Calls {@code hasNext}. */
    ASKS_FOR_NEXT
  }

  /** Whether the class uses a field that holds a connected socket. */
  boolean hasSocket;

  private final ClassReader reader;
  private final byte[] bytes;
  private final char[] buffer;
  private final Map<String, Method> methods = new HashMap<>();
  private final Map<Sign, Set<Method>> users = new HashMap<>();

  /** Where the arguments of each bootstrap method are counted. */
  private int[] bootstraps = {};

  // By the index of the constant.
  private final @Nullable Sign[] signs;
  private final @Nullable Method[] own;

  Skim(ClassReader reader, ClassFile file) {
    this.reader = reader;
    this.bytes = file.bytes();
    buffer = new char[reader.getMaxStringLength()];
    signs = new Sign[reader.getItemCount()];
    own = new Method[signs.length];
    Outline outline = new Outline(file);
    for (Outline.Member member : outline.methods) {
      Method method = new Method(member);
      if (method.start != 0) {
        methods.put(method.signature, method);
      }
    }
    readBootstraps(outline.attributesAt);
    readConstants();
    for (Method method : methods.values()) {
      scan(method);
    }
  }

  Collection<Method> methods() {
    return methods.values();
  }

  /** Returns whether some method's signature begins so. */
  boolean declares(String start) {
    for (String signature : methods.keySet()) {
      if (signature.startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the methods that have a sign. The caller must not change the set. */
  Set<Method> having(Sign sign) {
    return users.getOrDefault(sign, Set.of());
  }

  private void note(Sign sign, Method method) {
    Set<Method> found = users.get(sign);
    if (found == null) {
      found = new HashSet<>();
      users.put(sign, found);
    }
    found.add(method);
  }

  private void readBootstraps(int attributes) {
    int at = attributes + 2;
    for (int left = reader.readUnsignedShort(attributes); left > 0; left--) {
      if ("BootstrapMethods".equals(reader.readUTF8(at, buffer))) {
        bootstraps = new int[reader.readUnsignedShort(at + 6)];
        for (int index = 0, next = at + 10; index < bootstraps.length; index++) {
          bootstraps[index] = next;
          next += 4 + 2 * reader.readUnsignedShort(next);
        }
      }
      at += 6 + reader.readInt(at + 2);
    }
  }

  private String signatureAt(int at) {
    return reader.readUTF8(at, buffer).concat(reader.readUTF8(at + 2, buffer));
  }

  private void readConstants() {
    int self = reader.readUnsignedShort(reader.header + 2);
    for (int index = 1; index < signs.length; index++) {
      int tag = tagOf(index);
      if (tag == FIELD || tag == METHOD || tag == INTERFACE_METHOD) {
        int at = reader.getItem(index);
        int named = reader.getItem(reader.readUnsignedShort(at + 2));
        if (tag != FIELD && reader.readUnsignedShort(at) == self) {
          own[index] = methods.get(signatureAt(named));
        }
        signs[index] = signOf(tag, at, named);
      }
    }
  }

  private int tagOf(int index) {
    int at = index < signs.length ? reader.getItem(index) : 0;
    return at == 0 ? 0 : bytes[at - 1];
  }

  private @Nullable Sign signOf(int tag, int at, int named) {
    String name = reader.readUTF8(named, buffer);
    String type = reader.readUTF8(named + 2, buffer);
    if (LifetimeSites.mayTell(name, type)) {
      return Sign.LIFETIME;
    }
    if (type.endsWith("Z") || type.endsWith("Boolean;")) {
      if (name.equals("hasNext")) {
        return Sign.ASKS_FOR_NEXT;
      }
      if (Shape.isStopFlag(name) || name.equals("isInterrupted")) {
        return Sign.STOPS;
      }
    }
    if (tag == FIELD) {
      hasSocket |=
          !name.startsWith("val$")
              && (type.equals("Ljava/net/Socket;") || type.equals("Ljavax/net/ssl/SSLSocket;"));
      return type.startsWith("Ljava/util/") ? Sign.EMPTIES : null;
    }
    if (Repeats.maySetTimer(name)) {
      return name.startsWith("access$") && !type.endsWith(")V") ? null : Sign.HANDS_ON;
    }
    if (name.equals("start") || name.equals("<init>")) {
      String owner = reader.readClass(at, buffer);
      if (owner.equals("java/lang/Thread")) {
        return Sign.HANDS_ON;
      }
      return WorkerHooks.isJdksQueue(owner) ? Sign.MAKES_QUEUE : null;
    }
    return Transformer.startsWithAny(name, TELLING_NAMES)
        ? signOfCall(reader.readClass(at, buffer), name, type)
        : null;
  }

  private static @Nullable Sign signOfCall(String owner, String name, String type) {
    if (Repeats.addsStage(owner, name)) {
      return Sign.CONTINUES;
    }
    if (name.equals("clear")) {
      return Sign.EMPTIES;
    }
    if (type.equals("()V") && (name.equals("join") || Asides.WAITS_FOR_END.contains(name))) {
      return Sign.JOINS;
    }
    CallKind kind = CallKind.of(/* isStatic= */ false, owner, name, type);
    if (kind == CallKind.PUT) {
      boolean ofQueue =
          owner.contains("Queue") || owner.contains("Deque") || owner.endsWith("LinkedList");
      return ofQueue ? Sign.FEEDS : null;
    }
    if (kind == CallKind.RUN) {
      boolean ofTask = owner.equals(TaskSites.RUNNABLE) || owner.equals(TaskSites.CALLABLE);
      return ofTask ? Sign.RUNS : Sign.MAY_RUN;
    }
    if (kind == CallKind.SUBMIT) {
      return Sign.HANDS_ON;
    }
    return kind.takes() || CallKind.peeks(owner, name)
        ? Sign.TAKES
        : kind.waits() ? Sign.WAITS : null;
  }

  private void scan(Method method) {
    for (int at = method.start; at + 2 < method.end; at++) {
      int opcode = bytes[at] & 0xff;
      if (opcode == Opcodes.INVOKEDYNAMIC) {
        noteLambda(method, reader.readUnsignedShort(at + 1));
      } else if (opcode >= Opcodes.GETSTATIC && opcode < Opcodes.INVOKEDYNAMIC) {
        int index = reader.readUnsignedShort(at + 1);
        Method callee = index < own.length ? own[index] : null;
        Sign sign = index < signs.length ? signs[index] : null;
        if (callee != null) {
          method.callees.add(callee);
          callee.callers.add(method);
        }
        boolean onlyReads = opcode == Opcodes.GETFIELD || opcode == Opcodes.GETSTATIC;
        if (sign != null && !(sign == Sign.EMPTIES && onlyReads)) {
          note(sign, method);
        }
      } else if ((opcode >= Opcodes.IFEQ && opcode <= Opcodes.GOTO)
          || opcode == Opcodes.IFNULL
          || opcode == Opcodes.IFNONNULL) {
        int head = at + reader.readShort(at + 1);
        if (head < at && head >= method.start) {
          note(iterates(head, at) ? Sign.ITERATES : Sign.LOOPS, method);
        }
      }
    }
  }

  private void noteLambda(Method maker, int index) {
    if (tagOf(index) != INVOKE_DYNAMIC) {
      return;
    }
    int at = reader.getItem(index);
    int arguments = bootstraps[reader.readUnsignedShort(at)];
    // The second argument of a lambda's bootstrap method is the method that it stands for.
    int handle =
        reader.readUnsignedShort(arguments) < 2 ? 0 : reader.readUnsignedShort(arguments + 4);
    Method target =
        tagOf(handle) == METHOD_HANDLE
            ? own[reader.readUnsignedShort(reader.getItem(handle) + 1)]
            : null;
    if (target != null) {
      target.makers.add(maker);
      target.roles.add(reader.readUTF8(reader.getItem(reader.readUnsignedShort(at + 2)), buffer));
    }
  }

  /** Returns whether a loop begins as a for-each does: it loads, calls hasNext, and may leave. */
  private boolean iterates(int head, int end) {
    int load = bytes[head] & 0xff;
    int call = head + (load == Opcodes.ALOAD ? 2 : 1);
    int test = call + 5;
    if ((load != Opcodes.ALOAD && (load < ALOAD_0 || load > ALOAD_3))
        || test >= end
        || (bytes[call] & 0xff) != Opcodes.INVOKEINTERFACE
        || (bytes[test] & 0xff) != Opcodes.IFEQ) {
      return false;
    }
    int index = reader.readUnsignedShort(call + 1);
    return index < signs.length
        && signs[index] == Sign.ASKS_FOR_NEXT
        && test + reader.readShort(test + 1) > end;
  }
}
