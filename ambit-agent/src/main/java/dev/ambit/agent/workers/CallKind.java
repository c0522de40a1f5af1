package dev.ambit.agent.workers;

import dev.ambit.agent.weave.Transformer;
import java.util.Locale;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** What a call means to a worker's loop, as far as its owner and name can tell. */
enum CallKind {
  /** Takes from a queue, and waits for as long as that takes. */
  TAKE,
  /** Takes from a queue, and waits for a time. */
  TIMED_POLL,
  /** Takes from a queue or a list without waiting. */
  POLL,
  /** Adds to a queue or a list. */
  PUT,
  /** Waits for connections, or for any of several channels. */
  SELECT,
  /** Waits for a message from a socket or a broker. */
  RECEIVE,
  /** Waits to be woken by another thread. */
  WAIT,
  /** Waits in any other way. */
  PAUSE,
  /** Gives a task to an executor. */
  SUBMIT,
  /** Runs a task. */
  RUN,
  /** Locks, logs, or asks the time or a state. */
  CHORE,
  OTHER;

  private static final Set<String> TAKES = Set.of("take", "takeFirst", "takeLast");
  private static final Set<String> POLLS =
      Set.of("poll", "pollFirst", "pollLast", "relaxedPoll", "dequeue");
  private static final Set<String> PUTS =
      Set.of(
          "add",
          "addFirst",
          "addLast",
          "offer",
          "offerFirst",
          "offerLast",
          "put",
          "putFirst",
          "putLast",
          "push",
          "enqueue");
  private static final Set<String> PAUSES =
      Set.of("sleep", "acquire", "tryAcquire", "idle", "waitFor");
  private static final Set<String> CHORES =
      Set.of("lock", "lockInterruptibly", "unlock", "size", "notify", "notifyAll", "signalAll");

  static CallKind of(MethodInsnNode call) {
    return of(call.getOpcode() == Opcodes.INVOKESTATIC, call.owner, call.name, call.desc);
  }

  static CallKind of(boolean isStatic, String owner, String name, String type) {
    boolean bare = type.startsWith("()");
    boolean gives = type.endsWith(";") && !isStatic;
    if (gives && (TAKES.contains(name) || POLLS.contains(name))) {
      boolean timed = Transformer.startsWithAny(type, "(J", "(I)", "(Ljava/time/");
      if (!holdsElements(owner) || !(bare || timed)) {
        return timed || TAKES.contains(name) ? PAUSE : OTHER;
      }
      return TAKES.contains(name) ? TAKE : timed ? TIMED_POLL : POLL;
    }
    if (owner.equals("java/lang/ref/ReferenceQueue") && name.equals("remove")) {
      return bare ? TAKE : TIMED_POLL;
    }
    if (holdsElements(owner) && !isStatic) {
      boolean removesFirst =
          name.equals("removeFirst") || (name.equals("remove") && (bare || type.startsWith("(I)")));
      if ((gives && removesFirst) || (name.equals("drainTo") && type.endsWith(")I"))) {
        return POLL;
      }
      if (PUTS.contains(name) && type.startsWith("(L")) {
        return PUT;
      }
    }
    if ((name.equals("select")
            && (owner.endsWith("Selector") || type.equals("()I") || type.equals("(J)I")))
        || (name.equals("accept") && bare && owner.contains("ServerSocket"))
        || (name.startsWith("accept") && type.contains("/ServerSocket") && !type.endsWith("V"))) {
      return SELECT;
    }
    if (name.equals("wait")
        || (owner.endsWith("/Condition") && name.startsWith("await"))
        || (owner.endsWith("/LockSupport") && name.startsWith("park"))) {
      return WAIT;
    }
    if (name.equals("receive") || name.startsWith("recv")) {
      return RECEIVE;
    }
    if (PAUSES.contains(name) || name.startsWith("await") || name.startsWith("sleep")) {
      return PAUSE;
    }
    if (isSubmission(name, type)) {
      return SUBMIT;
    }
    if ((name.equals("run") && type.equals("()V"))
        || (name.equals("call") && type.equals("()Ljava/lang/Object;"))) {
      return RUN;
    }
    return isChore(owner, name, type) ? CHORE : OTHER;
  }

  /** Returns whether a call looks at the head of a queue. A deque is more often a private stack. */
  static boolean peeks(String owner, String name) {
    return name.equals("peek") && owner.endsWith("Queue") && owner.startsWith("java/");
  }

  private static boolean holdsElements(String owner) {
    if (owner.startsWith("java/")) {
      return owner.contains("Queue")
          || owner.endsWith("Deque")
          || owner.endsWith("List")
          || owner.endsWith("/Vector")
          || owner.endsWith("/WatchService");
    }
    return !owner.startsWith("scala/")
        && (owner.contains("Queue") || owner.contains("Deque") || owner.contains("box"));
  }

  private static boolean isSubmission(String name, String type) {
    return (name.equals("execute") || name.equals("submit") || name.equals("schedule"))
        && (type.startsWith("(Ljava/lang/Runnable;")
            || type.startsWith("(Ljava/util/concurrent/Callable;"));
  }

  private static boolean isChore(String owner, String name, String type) {
    return CHORES.contains(name)
        || type.equals("()Z")
        || owner.startsWith("java/lang/")
        || owner.startsWith("java/time/")
        || owner.startsWith("java/util/concurrent/atomic/")
        || owner.endsWith("/TimeUnit")
        || owner.endsWith("/Log")
        || owner.toLowerCase(Locale.ROOT).endsWith("logger");
  }

  boolean takes() {
    return this == TAKE || this == TIMED_POLL || this == POLL;
  }

  boolean waits() {
    return this == SELECT || this == RECEIVE || this == WAIT || this == PAUSE;
  }
}
