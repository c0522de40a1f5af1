package dev.ambit.agent.rules;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Visits to the root that change listeners do not hear of. They are for places where running a
 * listener could deadlock or recurse: a static initialiser, or the inside of a scheduler.
 */
@InJavaBase
public final class Unheard {
  private record Left(Frame frame, boolean muted) {}

  private Unheard() {}

  /** Enters the root, and returns what {@link #exit} needs. */
  public static @Nullable Object enterRoot() {
    ThreadCell cell = ThreadCell.mine();
    Frame frame = cell.frame;
    if (frame == null) {
      return null;
    }
    Left left = new Left(frame, cell.muted);
    cell.frame = null;
    cell.muted = true;
    return left;
  }

  public static void exit(@Nullable Object saved) {
    if (saved instanceof Left left) {
      ThreadCell cell = ThreadCell.mine();
      cell.frame = left.frame;
      cell.muted = left.muted;
    }
  }
}
