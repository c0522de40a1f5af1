package dev.ambit.agent.jdk.pools;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;

/** {@code LinkedBlockingDeque}, as a pool's queue. */
public final class DequeHooks extends Table {
  private static final String DEQUE = "java/util/concurrent/LinkedBlockingDeque";
  private static final String NODE = DEQUE + "$Node";

  public DequeHooks() {
    // Without its hooks, a deque has a ledger.
    shortcut("LinkedBlockingDeque");
    Action enqueued =
        call(
            LinkedDeques.class,
            "enqueued",
            THIS,
            argument(0),
            argument(0).field(NODE, "item", "Ljava/lang/Object;"));
    in(NODE).withAttachment();
    in(DEQUE)
        .withAttachment()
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
}
