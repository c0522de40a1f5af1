package dev.ambit.agent.workers;

import static dev.ambit.agent.workers.Shape.ASIDE;
import static dev.ambit.agent.workers.Shape.BATCHES;
import static dev.ambit.agent.workers.Shape.BLOCKS;
import static dev.ambit.agent.workers.Shape.BODY;
import static dev.ambit.agent.workers.Shape.COMBINES;
import static dev.ambit.agent.workers.Shape.CONTENDED;
import static dev.ambit.agent.workers.Shape.ENDLESS;
import static dev.ambit.agent.workers.Shape.ENDS_WHEN_EMPTY;
import static dev.ambit.agent.workers.Shape.PASSING;
import static dev.ambit.agent.workers.Shape.SERVES;
import static dev.ambit.agent.workers.Shape.SUSPECT;
import static dev.ambit.agent.workers.Shape.TIMED;
import static dev.ambit.agent.workers.Shape.has;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.EnteredFrame;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.operations.OperationState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call, in a scope, of a method that has the shape of a worker's loop. Only its thread touches
 * it.
 *
 * <p>The shape alone cannot tell a shared worker from an operation's own consumer, so each queue is
 * asked at each take; see {@link Feed}. On a shared queue the loop leaves for the root until its
 * method returns. On its operation's own, it is absent only while it waits. That makes the outcome
 * depend on who has fed the queue and on nothing else: a worker that its first user made, queue and
 * all, handles that user's messages as that user, and from the first stranger's on is in the root.
 */
@InJavaBase
public final class WorkerLoop {
  private final ThreadCell cell;

  /** The class whose calls this loop hears of. Interned. */
  final String type;

  private final String method;
  private final int shape;
  private final @Nullable Object enclosing;

  /** Tells the loop's scope from those of the tasks that it runs, without keeping it. */
  private final int scopeHash;

  /** The own queues that it has taken from. */
  private final List<Feed> feeds = new ArrayList<>(0);

  /** The own queue that it is taking from now. */
  private @Nullable Feed taking;

  /** The queue, not one of the JDK's, that it is taking from now and may or may not own. */
  private @Nullable Object draining;

  /** Null while it is in its scope. */
  private @Nullable Absence absence;

  /** Whether it has been found to serve others, and so stays absent. */
  private boolean shared;

  WorkerLoop(ThreadCell cell, Frame frame, String type, String method, int shape) {
    this.cell = cell;
    this.type = type;
    this.method = method;
    this.shape = shape;
    this.enclosing = cell.loop;
    this.scopeHash = System.identityHashCode(frame.scope);
    cell.loop = this;
    if (has(shape, SERVES)) {
      share(true);
    } else if (isAside()) {
      leave();
    }
  }

  boolean isAside() {
    return has(shape, ASIDE);
  }

  /** Returns whether the thread is where this loop left it, and not inside one of its tasks. */
  boolean isCurrent() {
    Frame frame = cell.frame;
    return absence != null
        ? frame == null
        : frame != null
            && System.identityHashCode(frame.scope) == scopeHash
            && (combines() || !(frame instanceof EnteredFrame));
  }

  void taking(@Nullable Object queue, int call) {
    if (has(shape, COMBINES)) {
      return;
    }
    if (!Queues.isConcurrent(queue) || queue == null) {
      if (has(call, CONTENDED)
          || (feeds.isEmpty() && has(shape, SUSPECT))
          || (has(shape, BODY) && Queues.hasManyProducers(queue))) {
        share(has(call, BLOCKS));
      } else if (queue != null && has(shape, BODY) && Queues.hasOneProducer(queue)) {
        draining = queue;
      }
      return;
    }
    Feed feed = Queues.feedOf(queue);
    if (feed != null && !has(shape, ENDLESS) && feed.wasMadeBy(cell)) {
      // A task is waiting for replies of its own.
      return;
    }
    if (feed == null || shared || !feed.isOwnedBy(cell.frame)) {
      holdTasksIn((Collection<?>) queue, feed);
      share(has(call, BLOCKS | TIMED));
      return;
    }
    if (!feeds.contains(feed)) {
      feeds.add(feed);
      feed.count(0, 1);
    }
    taking = feed;
    boolean mayWaitForEver =
        has(call, BLOCKS) || (has(call, TIMED) && !has(shape, ENDS_WHEN_EMPTY));
    if (feed.mayBeEmpty((Collection<?>) queue) && mayWaitForEver) {
      leave().letGo(isInterruptible(), false);
    }
  }

  /** The tasks that are there must not depend on the hold that this loop is about to give up. */
  private void holdTasksIn(Collection<?> queue, @Nullable Feed feed) {
    if (feed != null && !shared && !feed.route.isProven() && Errands.anyWait()) {
      for (Object task : queue.toArray()) {
        Errand errand = Errands.mayHave(task) ? Errands.find(task, queue) : null;
        if (errand != null) {
          errand.hold();
        }
      }
    }
  }

  void took(int elements) {
    Feed feed = taking;
    Object drained = draining;
    taking = null;
    draining = null;
    if (drained != null && elements > 0 && !shared) {
      // Only now is the element's put sure to have been noted.
      Feed noted = Queues.feedOf(drained);
      if (noted == null || !noted.isOwnedBy(cell.frame)) {
        share(false);
      }
    }
    woke();
    if (feed != null && elements > 0) {
      feed.count(-elements, 0);
    }
  }

  /** In a loop that {@link Shape#COMBINES}, only what the caller itself added is the caller's. */
  void tookFrom(@Nullable Frame sender) {
    Frame own = absence == null ? cell.frame : absence.frame();
    if (Frame.scopeOf(sender) != Frame.scopeOf(own)) {
      leave();
    } else if (absence != null && !has(shape, BATCHES)) {
      comeBack();
    }
  }

  boolean combines() {
    return has(shape, COMBINES);
  }

  /** Called before a wait that is not a take. */
  void waiting() {
    if (has(shape, COMBINES)) {
      return;
    }
    if (shared || (feeds.isEmpty() && has(shape, SUSPECT))) {
      share(true);
    } else if (!feeds.isEmpty() && !has(shape, ENDS_WHEN_EMPTY)) {
      leave().letGo(isInterruptible(), false);
    }
  }

  /** Called after any wait, however it ended. */
  void woke() {
    if (shared || has(shape, COMBINES)) {
      return;
    }
    Frame own = absence == null ? cell.frame : absence.frame();
    for (Feed feed : feeds) {
      if (own == null || !feed.isOwnedBy(own)) {
        share(false);
        return;
      }
    }
    comeBack();
  }

  /** A loop that only an interrupt or a flag stops is more likely to be everyone's. */
  private boolean isInterruptible() {
    return !has(shape, ENDLESS);
  }

  private Absence leave() {
    if (absence == null) {
      absence = new Absence(cell, Objects.requireNonNull(cell.frame));
    }
    return absence;
  }

  private void comeBack() {
    if (absence != null && absence.end(isInterruptible())) {
      absence = null;
    }
  }

  /** A loop that is only a passing call, and will not wait, keeps its caller's hold. */
  private void share(boolean waits) {
    Absence away = leave();
    if (!shared) {
      shared = true;
      away.disown();
      detach();
    }
    if (waits || has(shape, ENDLESS | BODY)) {
      away.letGo(false, has(shape, PASSING));
    }
  }

  private void detach() {
    for (Feed feed : feeds) {
      feed.count(0, -1);
    }
    feeds.clear();
  }

  /**
   * A worker that outlived the operation that started it has nothing to go back to. A passing call
   * from code that did not hold the operation, such as a late callback, returns to that code.
   */
  void end() {
    cell.loop = enclosing;
    try {
      Frame own = absence == null ? null : absence.frame();
      OperationState operation = own == null ? null : own.scope.operation();
      boolean outlived = shared && operation != null && operation.hasEnded();
      boolean isBody = has(shape, BODY) && !has(shape, PASSING);
      boolean wasWorker = absence != null && absence.hasLetGo() && (isBody || absence.gaveUpHold());
      if (!(outlived && wasWorker)) {
        comeBack();
      }
    } finally {
      detach();
    }
  }

  /** Says why a thread is in the root, or returns null if none of its loops has put it there. */
  public static @Nullable String reasonOf(ThreadCell cell) {
    for (Object at = cell.loop; at instanceof WorkerLoop loop; at = loop.enclosing) {
      if (loop.shared) {
        return "it runs the loop in " + loop.type.replace('/', '.') + "#" + loop.method;
      }
    }
    return null;
  }
}
