package dev.ambit.agent.hooks;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.runtime.FutureTasks;
import dev.ambit.agent.runtime.LinkedQueues;
import dev.ambit.agent.runtime.Pools;
import dev.ambit.agent.weave.ClassHooks;
import dev.ambit.agent.weave.Table;

/** {@code ThreadPoolExecutor}, its usual queue and its futures. */
final class ThreadPoolHooks extends Table {
  private static final String POOL = "java/util/concurrent/ThreadPoolExecutor";
  private static final String NODE = "java/util/concurrent/LinkedBlockingQueue$Node";

  ThreadPoolHooks() {
    ClassHooks pool =
        in(POOL).method("<init>").onReturn(call(Pools.class, "constructed", field("workQueue")));
    PoolSites.offers(pool.method("execute"), "Queue.offer");
    PoolSites.removalsAndWorkers(pool);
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
