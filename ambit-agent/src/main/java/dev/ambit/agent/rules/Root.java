package dev.ambit.agent.rules;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import org.jspecify.annotations.Nullable;

/** Moves to the root part of the way through a method, or only on some condition. */
@InJavaBase
public final class Root {
  private Root() {}

  /** Moves to the root, and returns the frame that was first left, if any. */
  public static @Nullable Object leaveScope(@Nullable Object left) {
    ThreadCell cell = ThreadCell.mine();
    Frame frame = cell.frame;
    if (left != null || frame == null) {
      return left;
    }
    return Handoff.enter(cell, null);
  }

  public static @Nullable Object leaveScopeIf(boolean shared, @Nullable Object left) {
    return shared ? leaveScope(left) : left;
  }

  public static @Nullable Object leaveScopeIfNull(@Nullable Object instance) {
    return leaveScopeIf(instance == null, null);
  }

  public static void returnToScope(@Nullable Object left) {
    if (left != null) {
      Handoff.exit(left);
    }
  }
}
