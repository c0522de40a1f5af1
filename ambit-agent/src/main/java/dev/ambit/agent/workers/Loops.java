package dev.ambit.agent.workers;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.EnteredFrame;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.frames.WeakFrame;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * What a class with a worker's loop calls. A take or a wait may be in another method than the loop,
 * so it finds its {@link WorkerLoop} on the thread, by the name of the class that they share.
 */
@InJavaBase
public final class Loops {
  /** For what waits in a queue that senders drain. It holds nothing. */
  private static final Errand.Route MESSAGES = new Errand.Route(false);

  static {
    MESSAGES.prove();
  }

  private Loops() {}

  /** Returns what {@link #end} needs. A fiber, and code that chose its scope, are left in it. */
  public static @Nullable Object begin(String type, String method, int shape) {
    ThreadCell cell = ThreadCell.mine();
    Frame frame = cell.frame;
    boolean combines = Shape.has(shape, Shape.COMBINES);
    if (frame == null || !mayLeave(cell, frame, combines)) {
      return null;
    }
    WorkerLoop outer = current(type);
    return outer != null
            && outer.combines() == combines
            && !Shape.has(shape, Shape.SERVES | Shape.ASIDE)
        ? null
        : new WorkerLoop(cell, frame, type, method, shape);
  }

  private static boolean mayLeave(ThreadCell cell, Frame frame, boolean evenIfChosen) {
    return frame.scope != ScopeState.ROOT
        && cell.fiber == null
        && (evenIfChosen || !(frame instanceof EnteredFrame));
  }

  /** Called before one of the {@link Asides}. */
  public static void aside(String type, String method, int shape) {
    Object unused = begin(type, method, shape | Shape.ASIDE);
  }

  /**
   * A thread that waits for a shared worker to end is part of that service. A worker that has just
   * been started gets a moment to reach its loop, and one that has been told to stop gets it to
   * end.
   */
  public static void joining(String type, String method, @Nullable Object joined) {
    ThreadCell cell = ThreadCell.mine();
    Frame frame = cell.frame;
    if (frame == null || !mayLeave(cell, frame, false) || !(joined instanceof Thread thread)) {
      return;
    }
    try {
      thread.join(Lingering.MILLIS);
    } catch (InterruptedException forTheRealJoin) {
      Thread.currentThread().interrupt();
      return;
    }
    ThreadCell worker = ThreadCell.of(thread);
    if (worker != null && WorkerLoop.reasonOf(worker) != null) {
      aside(type, method, Shape.SERVES | Shape.PASSING);
    }
  }

  /** Called after either of those calls, however it ended. */
  @SuppressWarnings("StringEquality") // Both are constants of one class.
  public static void back(String type) {
    if (ThreadCell.mine().loop instanceof WorkerLoop loop && loop.type == type && loop.isAside()) {
      loop.end();
    }
  }

  public static void end(@Nullable Object begun) {
    if (begun instanceof WorkerLoop loop) {
      loop.end();
    }
  }

  @SuppressWarnings("StringEquality") // Both are constants of one class.
  private static @Nullable WorkerLoop current(String type) {
    return ThreadCell.mine().loop instanceof WorkerLoop loop
            && loop.type == type
            && loop.isCurrent()
        ? loop
        : null;
  }

  public static void taking(String type, @Nullable Object queue, int call) {
    WorkerLoop loop = current(type);
    if (loop != null) {
      loop.taking(queue, call);
    }
  }

  public static void took(String type, @Nullable Object element) {
    tookMany(type, element == null ? 0 : 1);
  }

  public static void tookMany(String type, int elements) {
    WorkerLoop loop = current(type);
    if (loop != null) {
      loop.took(elements);
    }
  }

  public static void waiting(String type) {
    WorkerLoop loop = current(type);
    if (loop != null) {
      loop.waiting();
    }
  }

  /** Called after a wait, and in each handler that an interrupted one may reach. */
  public static void woke(String type) {
    tookMany(type, 0);
  }

  /**
   * Called by code that adds to a queue which senders drain. The JDK's concurrent queues note their
   * tasks by themselves.
   *
   * @param locked whether it is taken from under a lock, without which a plain queue is one
   *     thread's
   */
  public static void sending(Object queue, @Nullable Object message, boolean locked) {
    Frame frame = ThreadCell.mine().capture();
    if (message == null || (frame == null && !Errands.mayHave(message))) {
      return;
    }
    boolean isTask = Errands.isTask(message);
    boolean isConcurrent = Queues.isConcurrent(queue);
    if (isConcurrent ? isTask : !(locked && isPlain(queue))) {
      return;
    }
    if (isConcurrent) {
      Queues.ensureFeed(queue);
    }
    Frame sender = frame == null || isTask ? frame : new WeakFrame(frame.scope);
    Errands.settle(Errands.note(message, sender, queue, MESSAGES, false), true);
  }

  private static boolean isPlain(Object queue) {
    return queue instanceof Collection && queue.getClass().getPackageName().equals("java.util");
  }

  /** Called by the loop that drains such a queue. A task has its own way back to its scope. */
  public static void received(String type, Object queue, @Nullable Object message, boolean locked) {
    boolean plain = locked && isPlain(queue);
    if (message == null || !(plain || Queues.isConcurrent(queue))) {
      return;
    }
    Errand errand = null;
    if (Errands.mayHave(message)) {
      if (plain) {
        Errands.handOut(message, queue, ThreadCell.mine());
      }
      errand = Errands.isTask(message) ? null : Errands.claim(message, ThreadCell.mine(), false);
    }
    Frame sender = errand == null ? null : errand.frame();
    WorkerLoop loop = current(type);
    if (loop != null) {
      loop.tookFrom(sender);
    }
  }
}
