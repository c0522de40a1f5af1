package dev.ambit.agent.workers;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.ATTACHED;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import java.util.List;

/**
 * The public methods through which every element enters and leaves one of the JDK's concurrent
 * queues.
 */
public final class QueueHooks extends Table {
  private static final List<String> PUT = List.of("put");
  private static final List<String> OFFER = List.of("offer");

  private QueueHooks() {}

  /** Returns the table of the two queues that are loaded at start-up in any case, for the pools. */
  public static Table ofPoolsQueues() {
    QueueHooks table = new QueueHooks();
    table.queue("LinkedBlockingQueue", PUT, OFFER);
    table.queue("ArrayBlockingQueue", PUT, OFFER);
    return table;
  }

  /** Returns the table of the others, which can wait until the program loads them. */
  public static Table ofOtherQueues() {
    QueueHooks table = new QueueHooks();
    table.otherQueues();
    return table;
  }

  private void otherQueues() {
    queue("SynchronousQueue", PUT, OFFER);
    queue(
        "LinkedBlockingDeque", List.of("putFirst", "putLast"), List.of("offerFirst", "offerLast"));
    queue(
        "LinkedTransferQueue", List.of("put", "transfer"), List.of("add", "offer", "tryTransfer"));
    queue("PriorityBlockingQueue", List.of(), List.of("offer(Ljava/lang/Object;)"));
    queue("DelayQueue", List.of(), List.of("offer(Ljava/util/concurrent/Delayed;)"));
    queue("ConcurrentLinkedQueue", List.of(), OFFER);
    queue(
        "ConcurrentLinkedDeque",
        List.of("addFirst", "addLast"),
        List.of("offerFirst", "offerLast"));
  }

  private void queue(String name, List<String> puts, List<String> offers) {
    optional(name).otherwise("tasks that pass through one run in the root scope");
    ClassHooks queue = in("java/util/concurrent/".concat(name));
    for (String method : puts) {
      adding(queue, method).onReturn(call(Queues.class, "offered", SAVED));
    }
    for (String method : offers) {
      adding(queue, method).onReturn(call(Queues.class, "offered", SAVED, RESULT));
    }
    String[] takes =
        name.endsWith("Deque")
            ? new String[] {"?takeFirst", "?takeLast", "pollFirst", "pollLast", "peekFirst"}
            : new String[] {"?take", "poll", "peek"};
    queue
        .method(takes)
        .onReturn(call(Queues.class, "gave", THIS, ATTACHED, RESULT))
        .method("?drainTo")
        .onReturn(call(Queues.class, "drained", THIS, ATTACHED, argument(0)))
        .method("<init>")
        .onReturn(call(Queues.class, "constructed", THIS))
        .method("remove(Ljava/lang/Object;)")
        .onReturn(call(Queues.class, "removed", THIS, argument(0), RESULT))
        .method("?clear")
        .onEntry(call(Queues.class, "clearing", THIS))
        .method("?addAll")
        .onEntry(call(Queues.class, "addingAll", THIS, argument(0)));
  }

  private static ClassHooks adding(ClassHooks queue, String method) {
    return queue
        .method(method)
        .onEntry(call(Queues.class, "offering", THIS, ATTACHED, argument(0)).into(SAVED))
        .onThrow(call(Queues.class, "refused", SAVED));
  }
}
