package dev.ambit.agent.jdk.pools;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.jdk.threads.Threads;
import dev.ambit.agent.rules.ClassHooks;

/** Hooks for pools that are built like the JDK's. */
public final class PoolSites {
  private PoolSites() {}

  /** Hooks the calls by which the methods that were last named put a task in a pool's queue. */
  public static void offers(ClassHooks methods, String site) {
    methods
        .beforeCall(site, call(Pools.class, "offering", RECEIVER, callArgument(0)).into(SAVED))
        .afterCall(site, call(Pools.class, "offered", SAVED, RESULT).into(SAVED))
        .onThrow(call(Pools.class, "offerFailed", SAVED));
  }

  /** Hooks what the JDK's pool and Tomcat's copy of it have in common. */
  public static void removalsAndWorkers(ClassHooks pool) {
    pool.method("reject")
        .onEntry(
            call(Pools.class, "rejecting", field("workQueue"), argument(0), field("handler"))
                .into(SAVED))
        .onReturn(call(Pools.class, "rejectionHandled", SAVED))
        .onThrow(call(Pools.class, "offerFailed", SAVED))
        .method("remove")
        .afterCall("Queue.remove", call(Pools.class, "removed", RECEIVER, callArgument(0), RESULT))
        .method("drainQueue")
        .onReturn(call(Pools.class, "drained", field("workQueue"), RESULT))
        .shared("addWorker")
        .afterCall("Worker.<init>", call(Pools.class, "workerMade", RESULT, argument(0), SAVED))
        .afterCall(
            "Worker.<init>", call(WaitingTasks.class, "workerMade", RESULT, field("workQueue")))
        .method("addWorkerFailed")
        .onEntry(call(WaitingTasks.class, "workerSettled", argument(0)))
        .onEntry(call(Pools.class, "workerFailed", argument(0)))
        .method("runWorker")
        .onEntry(call(Shift.class, "begin", field("workQueue"), argument(0)).into(SAVED))
        .onEntry(call(WaitingTasks.class, "workerSettled", argument(0)))
        .beforeCall(".getTask", call(Shift.class, "taking", SAVED))
        .afterCall(".getTask", call(Shift.class, "took", SAVED, RESULT))
        .afterCall("Worker.lock", call(Shift.class, "enterTask", SAVED))
        .beforeCall("Runnable.run", call(Shift.class, "toRun", SAVED, RECEIVER).into(RECEIVER))
        .beforeCall(".afterExecute", call(Threads.class, "failed", callArgument(1)))
        .beforeCall("Worker.unlock", call(Shift.class, "leaveTask", SAVED))
        .beforeCall(".processWorkerExit", call(Shift.class, "end", SAVED));
  }
}
