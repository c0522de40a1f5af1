package dev.ambit.agent.hooks;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.runtime.FutureTasks;
import dev.ambit.agent.runtime.LinkedQueues;
import dev.ambit.agent.runtime.Pools;
import dev.ambit.agent.runtime.Shift;
import dev.ambit.agent.runtime.Threads;
import dev.ambit.agent.weave.Table;

/** {@code ThreadPoolExecutor}, its usual queue and its futures. */
final class ThreadPoolHooks extends Table {
  private static final String POOL = "java/util/concurrent/ThreadPoolExecutor";
  private static final String NODE = "java/util/concurrent/LinkedBlockingQueue$Node";

  ThreadPoolHooks() {
    in(POOL)
        .method("<init>")
        .onReturn(call(Pools.class, "constructed", field("workQueue")))
        .method("execute")
        .beforeCall(
            "Queue.offer", call(Pools.class, "offering", RECEIVER, callArgument(0)).into(SAVED))
        .afterCall("Queue.offer", call(Pools.class, "offered", SAVED, RESULT).into(SAVED))
        .onThrow(call(Pools.class, "offerFailed", SAVED))
        .method("reject")
        .onEntry(
            call(Pools.class, "rejecting", field("workQueue"), argument(0), field("handler"))
                .into(SAVED))
        .onReturn(call(Pools.class, "rejectionHandled", SAVED))
        .onThrow(call(Pools.class, "offerFailed", SAVED))
        .method("remove")
        .afterCall("Queue.remove", call(Pools.class, "removed", RECEIVER, callArgument(0), RESULT))
        .method("drainQueue")
        .onReturn(call(Pools.class, "drained", field("workQueue"), RESULT))
        .method("addWorker")
        .runInRoot()
        .afterCall("Worker.<init>", call(Pools.class, "workerMade", RESULT, argument(0), SAVED))
        .method("addWorkerFailed")
        .onEntry(call(Pools.class, "workerFailed", argument(0)))
        .method("runWorker")
        .onEntry(call(Shift.class, "begin", field("workQueue"), argument(0)).into(SAVED))
        .beforeCall(".getTask", call(Shift.class, "taking", SAVED))
        .afterCall(".getTask", call(Shift.class, "took", SAVED, RESULT))
        .afterCall("Worker.lock", call(Shift.class, "enterTask", SAVED))
        .beforeCall(".afterExecute", call(Threads.class, "failed", callArgument(1)))
        .beforeCall("Worker.unlock", call(Shift.class, "leaveTask", SAVED))
        .beforeCall(".processWorkerExit", call(Shift.class, "end", SAVED));
    in(POOL + "$Worker").withAttachment();
    in(POOL + "$DiscardOldestPolicy")
        .method("rejectedExecution")
        .afterCall("Queue.poll", call(Pools.class, "polled", RECEIVER, RESULT));

    in(NODE).withAttachment();
    in("java/util/concurrent/LinkedBlockingQueue")
        .withAttachment()
        .method("enqueue")
        .onEntry(
            call(
                LinkedQueues.class,
                "enqueued",
                THIS,
                argument(0),
                argument(0).field(NODE, "item", "Ljava/lang/Object;")))
        .method("dequeue", "unlink", "clear", "drainTo(Ljava/util/Collection;I")
        .beforeWrite("Node.item", call(LinkedQueues.class, "left", RECEIVER));

    in("java/util/concurrent/FutureTask")
        .withAttachment()
        .method("finishCompletion")
        .onExit(call(FutureTasks.class, "finished", THIS));
  }
}
