package dev.ambit.agent.jdk.pools;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.ATTACHED;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassFile;

/**
 * The JDK's queues that get their hooks for pools when the program loads them. Without those hooks,
 * a queue has a ledger.
 */
public final class OtherQueueHooks extends Table {
  private static final String DEQUE = "java/util/concurrent/LinkedBlockingDeque";
  private static final String TRANSFER = "java/util/concurrent/LinkedTransferQueue";

  public OtherQueueHooks() {
    deque();
    synchronousQueue();
    transferQueue();
  }

  private void deque() {
    shortcut("LinkedBlockingDeque");
    String node = DEQUE + "$Node";
    Action enqueued =
        call(
            LinkedDeques.class,
            "enqueued",
            ATTACHED,
            argument(0),
            argument(0).field(node, "item", "Ljava/lang/Object;"));
    in(node).withAttachment();
    in(DEQUE)
        .method("<init>")
        .onReturn(call(LinkedDeques.class, "constructed"))
        // Each is its method's first write, and comes after the check for room.
        .method("linkFirst")
        .beforeWrite("Node.next", enqueued)
        .method("linkLast")
        .beforeWrite("Node.prev", enqueued)
        .method("unlinkFirst", "unlinkLast", "unlink", "clear")
        .beforeWrite("Node.item", call(LinkedDeques.class, "left", RECEIVER));
  }

  /** This queue never shows an element, so each task can go through it as a parcel. */
  private void synchronousQueue() {
    shortcut("SynchronousQueue");
    in("java/util/concurrent/SynchronousQueue")
        .method("<init>")
        .onReturn(call(WorkQueues.class, "synchronousQueueHooked"))
        .method("put", "offer")
        .onEntry(call(Parcel.class, "pack", ATTACHED, argument(0)).into(SAVED))
        .onEntry(call(Parcel.class, "orElse", SAVED, argument(0)).into(argument(0)))
        .onThrow(call(Parcel.class, "refused", SAVED))
        .method("offer")
        .onReturn(call(Parcel.class, "offered", argument(0), RESULT))
        .method("take", "poll")
        .onReturn(call(Parcel.class, "open", RESULT).into(RESULT));
  }

  /** The queue was rewritten for JDK 22, and the new one is in later updates of 21 too. */
  private void transferQueue() {
    shortcut("LinkedTransferQueue");
    boolean dual = ClassFile.exists(null, TRANSFER + "$DualNode");
    ClassHooks node = in(TRANSFER + (dual ? "$DualNode" : "$Node")).withAttachment();
    if (dual) {
      node.method("cmpExItem")
          .onReturn(call(TransferQueues.class, "exchanged", THIS, argument(0), RESULT));
    } else {
      node.method("casItem").onReturn(call(TransferQueues.class, "swapped", THIS, RESULT));
    }
    in(TRANSFER)
        .method("<init>")
        .onReturn(call(TransferQueues.class, "constructed"))
        .method("xfer")
        .onEntry(call(Parcel.class, "pack", ATTACHED, argument(0)).into(SAVED))
        .afterCall("Node.<init>", call(TransferQueues.class, "nodeMade", RESULT, SAVED))
        .beforeCall(
            dual ? "Node.cmpExItem" : "Node.tryMatch",
            call(Parcel.class, "orElse", SAVED, callArgument(1)).into(callArgument(1)))
        .onReturn(
            call(TransferQueues.class, "transferred", argument(0), SAVED, RESULT).into(RESULT))
        .onThrow(call(Parcel.class, "refused", SAVED));
  }
}
