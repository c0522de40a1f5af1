package dev.ambit.agent.workers;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.EnteredFrame;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.frames.WeakFrame;
import org.jspecify.annotations.Nullable;

/**
 * What a class with a worker's loop calls. A take or a wait may be in another method than the loop,
 * so it finds its {@link WorkerLoop} on the thread, by the name of the class that they share.
 */
@InJavaBase
public final class Loops {
  /** For messages, which hold nothing, and keep their scopes only weakly. */
  private static final Errand.Route MESSAGES = new Errand.Route(false);

  private Loops() {}

  /** Returns what {@link #end} needs. A fiber, and code that chose its scope, are left in it. */
  public static @Nullable Object begin(String type, String method, int shape) {
    ThreadCell cell = ThreadCell.mine();
    Frame frame = cell.frame;
    boolean combines = Shape.has(shape, Shape.COMBINES);
    if (frame == null
        || frame.scope == ScopeState.ROOT
        || cell.fiber != null
        || (frame instanceof EnteredFrame && !combines)) {
      return null;
    }
    WorkerLoop outer = current(type);
    return outer != null && outer.combines() == combines && !Shape.has(shape, Shape.SERVES)
        ? null
        : new WorkerLoop(cell, frame, type, method, shape);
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

  /** Called by code that adds to a queue and then drains it. */
  public static void sending(Object queue, @Nullable Object message) {
    Frame frame = ThreadCell.mine().capture();
    if (message != null
        && (frame != null || Errands.mayHave(message))
        && Queues.isConcurrent(queue)
        && !Errands.isTask(message)) {
      Queues.ensureFeed(queue);
      Frame sender = frame == null ? null : new WeakFrame(frame.scope);
      Errands.settle(Errands.note(message, sender, queue, MESSAGES, false), true);
    }
  }

  /** Called by the loop that drains such a queue. A task has its own way back to its scope. */
  public static void received(String type, Object queue, @Nullable Object message) {
    if (message == null || !Queues.isConcurrent(queue)) {
      return;
    }
    Errand errand =
        Errands.mayHave(message) && !Errands.isTask(message)
            ? Errands.claim(message, ThreadCell.mine(), false)
            : null;
    Frame sender = errand == null ? null : errand.frame();
    WorkerLoop loop = current(type);
    if (loop != null) {
      loop.tookFrom(sender);
    }
  }
}
