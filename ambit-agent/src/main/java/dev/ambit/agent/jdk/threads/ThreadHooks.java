package dev.ambit.agent.jdk.threads;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;

import dev.ambit.agent.rules.Table;

/** Platform and virtual threads, and the ways in which the JDK makes them for a purpose. */
public final class ThreadHooks extends Table {
  private static final String LOCK = JDK >= 21 ? "interruptLock" : "blockerLock";

  public ThreadHooks() {
    required("threads");
    in("java/lang/Thread")
        .method("<init>")
        .beforeWrite("Thread." + LOCK, call(Threads.class, "newCell").into(callArgument(0)))
        .onReturn(call(Threads.class, "constructed", THIS))
        .method(JDK >= 21 ? "daemon(Z" : "setDaemon")
        .onReturn(call(Threads.class, "daemonSet", THIS, argument(0)))
        .method("start")
        .beforeCall(".start0", call(Threads.class, "starting", THIS).into(SAVED))
        .onThrow(call(Threads.class, "startFailed", SAVED))
        .method("run()")
        .onEntry(call(Threads.class, "begin", THIS))
        .method("dispatchUncaughtException")
        .onEntry(call(Threads.class, "uncaught", argument(0)))
        .method("exit")
        .onEntry(call(Threads.class, "end"));

    if (JDK >= 21) {
      in("java/lang/VirtualThread")
          .needs("DEFAULT_SCHEDULER")
          .method("start(Ljdk/internal/vm/ThreadContainer;")
          .afterCall(".setThreadContainer", call(Threads.class, "starting", THIS).into(SAVED))
          .onThrow(call(Threads.class, "startFailed", SAVED))
          .method("run(Ljava/lang/Runnable;")
          .beforeCall(".runWith", call(Threads.class, "begin", THIS))
          .beforeCall("StackableScope.popAll", call(Threads.class, "end"))
          .sharedUnheard("?schedule");

      optional("ThreadPerTaskExecutor");
      in("java/util/concurrent/ThreadPerTaskExecutor")
          .method("newThread")
          .onReturn(call(Threads.class, "giveToCurrent", RESULT));
      optional("StructuredTaskScope");
      in("java/util/concurrent/StructuredTaskScope" + (JDK >= 25 ? "Impl" : ""))
          .method("fork(Ljava/util/concurrent/Callable;")
          .afterCall("ThreadFactory.newThread", call(Threads.class, "giveToCurrent", RESULT));
    }
    optional("shutdown hooks").otherwise("one keeps the scope that made it");
    in("java/lang/ApplicationShutdownHooks")
        .method("add")
        .onReturn(call(Threads.class, "giveToRoot", argument(0)));
    optional("Cleaner");
    in("java/lang/ref/Cleaner").shared("create");
  }
}
