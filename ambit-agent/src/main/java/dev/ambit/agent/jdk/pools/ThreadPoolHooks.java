package dev.ambit.agent.jdk.pools;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.ATTACHED;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Feature;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.weave.Operand;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** {@code ThreadPoolExecutor}, its two usual queues and its futures. */
public final class ThreadPoolHooks extends Table {
  private static final String POOL = "java/util/concurrent/ThreadPoolExecutor";
  private static final String NODE = "java/util/concurrent/LinkedBlockingQueue$Node";

  private final Feature linkedQueue;
  private final Feature arrayQueue;

  public ThreadPoolHooks() {
    required("ThreadPoolExecutor");
    ClassHooks pool =
        in(POOL).method("<init>").onReturn(call(WorkQueues.class, "adopt", field("workQueue")));
    PoolSites.offers(pool.method("execute"), "Queue.offer");
    PoolSites.removalsAndWorkers(pool);
    in(POOL + "$Worker").withAttachment();
    // Without these, a task that will never run lets go of its operation later.
    shortcut("DiscardOldestPolicy");
    in(POOL + "$DiscardOldestPolicy")
        .method("rejectedExecution")
        .afterCall("Queue.poll", call(Pools.class, "polled", RECEIVER, RESULT));

    shortcut("FutureTask");
    in("java/util/concurrent/FutureTask")
        .withAttachment()
        .method("finishCompletion")
        .onExit(call(FutureTasks.class, "finished", THIS));
    shortcut("FutureTask's outcome");
    Operand outcome = field("outcome");
    in("java/util/concurrent/FutureTask")
        .method("<init>")
        .onReturn(call(FutureTasks.class, "firstOutcome").into(outcome))
        .around(
            call(Tokens.class, "remember", outcome),
            call(FutureTasks.class, "emptyPocket", SAVED),
            "set",
            "setException",
            "finishCompletion");
    // Without its hooks, a queue has a ledger.
    linkedQueue = shortcut("LinkedBlockingQueue");
    in(NODE).withAttachment();
    in("java/util/concurrent/LinkedBlockingQueue")
        .method("enqueue")
        .onEntry(
            call(
                LinkedQueues.class,
                "enqueued",
                ATTACHED,
                argument(0),
                argument(0).field(NODE, "item", "Ljava/lang/Object;")))
        .method("dequeue", "clear", "drainTo(Ljava/util/Collection;I")
        .beforeWrite("Node.item", call(LinkedQueues.class, "leftHead", ATTACHED, RECEIVER))
        .method("unlink")
        .beforeWrite("Node.item", call(LinkedQueues.class, "unlinked", ATTACHED, RECEIVER));

    arrayQueue = shortcut("ArrayBlockingQueue");
    arrayQueue();
  }

  @Override
  protected void installed() {
    if (linkedQueue.fits()) {
      WorkQueues.hooked(LinkedBlockingQueue.class);
    }
    if (arrayQueue.fits()) {
      WorkQueues.hooked(ArrayBlockingQueue.class);
    }
  }

  private void arrayQueue() {
    Operand head = field("takeIndex");
    Operand tail = field("putIndex");
    Operand count = field("count");
    in("java/util/concurrent/ArrayBlockingQueue")
        .method("enqueue")
        .onEntry(
            call(ArrayQueues.class, "enqueued", THIS, ATTACHED, field("items"), tail, argument(0)))
        .method("dequeue")
        .onEntry(call(ArrayQueues.class, "dequeued", ATTACHED, head))
        .method("clear")
        .beforeCall(".circularClear", call(ArrayQueues.class, "cleared", ATTACHED, head, count))
        .method("drainTo(Ljava/util/Collection;I")
        .beforeWrite(
            ".count", call(ArrayQueues.class, "drained", ATTACHED, head, count, callArgument(0)))
        .method("removeAt")
        .onEntry(call(ArrayQueues.class, "removing", ATTACHED, argument(0), head, tail))
        .method("bulkRemoveModified")
        .afterCall(".nBits", call(Tokens.class, "remember", RESULT).into(SAVED))
        .beforeWrite(
            ".count", call(ArrayQueues.class, "removedMany", ATTACHED, SAVED, argument(1), tail));
  }
}
