package dev.ambit.engine.operations;

import dev.ambit.engine.frames.Cell;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The ends and cancellations that set each other off on one thread.
 *
 * <p>Users' code links operations: one is held until another ends, or is cancelled by another's
 * action. Such a chain may be longer than any stack. So steps nest only to a small depth, and a
 * deeper one is queued for the step at {@link #SHALLOW}, which runs it before it returns. A step
 * that the caller asked for by name may nest further, since the caller may go on to wait for it.
 */
public final class Cascade {
  private static final int SHALLOW = 8;
  private static final int DEEP = 24;

  private int depth;
  private @Nullable ArrayDeque<Runnable> queued;

  private Cascade() {}

  /** Runs a step that follows from something else, such as the release of a hold. */
  static void follow(Runnable step) {
    run(step, SHALLOW);
  }

  /** Runs a step for a call of {@code close} or {@code cancel}. */
  static void request(Runnable step) {
    run(step, DEEP);
  }

  private static void run(Runnable step, int deepest) {
    Cell cell = Cell.current();
    Cascade outer = cell.cascade;
    Cascade cascade = outer != null ? outer : new Cascade();
    int depth = cascade.depth;
    if (depth >= deepest) {
      cascade.queue(step);
      return;
    }
    cell.cascade = cascade;
    cascade.depth = depth + 1;
    try {
      step.run();
    } finally {
      try {
        if (depth + 1 == SHALLOW) {
          cascade.runQueued();
        }
      } finally {
        cascade.depth = depth;
        cell.cascade = outer;
      }
    }
  }

  private void queue(Runnable step) {
    if (queued == null) {
      queued = new ArrayDeque<>();
    }
    queued.add(step);
  }

  private void runQueued() {
    for (Runnable step; queued != null && (step = queued.poll()) != null; ) {
      step.run();
    }
  }
}
