package dev.ambit.agent.workers;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Clue;
import dev.ambit.agent.weave.Rewriter;
import dev.ambit.agent.weave.Transformer;

/**
 * Applies the general rules to each class that no table names. Most classes are turned down by
 * their constant pool, and what reads the others is not loaded until there is one.
 */
public final class WorkerWeaver implements Rewriter {
  private static final Clue TAKES =
      Clue.anyOf(
          "take",
          "takeFirst",
          "takeLast",
          "poll",
          "peek",
          "pollFirst",
          "pollLast",
          "relaxedPoll",
          "dequeue",
          "drainTo");
  private static final Clue WAITS =
      Clue.anyOf(
          "wait",
          "await",
          "awaitNanos",
          "awaitUninterruptibly",
          "park",
          "parkNanos",
          "sleep",
          "select",
          "java/net/ServerSocket",
          "java/nio/channels/ServerSocketChannel",
          "receive",
          "recv",
          "idle",
          "acquire",
          "isInterrupted");
  private static final Clue LIFETIMES =
      Clue.anyOf(
          "closeFuture",
          "whenClosed",
          "terminationFuture",
          "whenTerminated",
          "onDispose",
          "registerOnTermination",
          "java/util/concurrent/CompletableFuture",
          "java/util/concurrent/CompletionStage");
  private static final Clue MAKES_QUEUES =
      Clue.anyOf(
          "java/util/concurrent/LinkedBlockingQueue",
          "java/util/concurrent/LinkedBlockingDeque",
          "java/util/concurrent/ConcurrentLinkedQueue",
          "java/util/concurrent/ConcurrentLinkedDeque",
          "java/util/concurrent/PriorityBlockingQueue");
  private static final Clue STOP_FLAGS = Clue.endingIn(Shape.STOP_FLAGS.toArray(new String[0]));
  private static final Clue UNTIL_STOPPED =
      Clue.endingIn(Shape.UNTIL_STOPPED.toArray(new String[0]));
  private static final Clue TASKS = Clue.anyOf("run", "call", "schedule", "newTimeout");
  private static final Clue EXECUTES = Clue.anyOf("(Ljava/lang/Runnable;)V");

  public WorkerWeaver() {}

  @Override
  public void rewrite(ClassFile file) {
    // The JDK's core and its HTTP client have tables. Its HTTP server is as any library.
    if (file.loader == null || file.name.startsWith("jdk/internal/")) {
      return;
    }
    // A relocated Netty has no table to keep a channel's own work out of a writer's task.
    if (file.has(EXECUTES) && file.name.contains("netty/util/concurrent/")) {
      file.claim();
    }
    boolean mayMatter =
        file.isClaimed()
            ? file.has(MAKES_QUEUES)
            : file.has(TAKES)
                || file.has(STOP_FLAGS)
                || file.has(UNTIL_STOPPED)
                || file.has(WAITS)
                || file.has(TASKS)
                || file.has(EXECUTES);
    if ((mayMatter || file.has(LIFETIMES)) && !isExempt(file.name)) {
      WorkerHooks.apply(file);
    }
  }

  /** Ambit's own classes carry their scopes by hand. */
  private static boolean isExempt(String name) {
    String folder = name.substring(0, name.lastIndexOf('/') + 1);
    return folder.equals("dev/ambit/")
        || folder.equals("dev/ambit/coroutines/")
        || Transformer.startsWithAny(name, "dev/ambit/".concat("engine/"));
  }
}
