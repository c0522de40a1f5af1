package dev.ambit.agent.rules;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Handoff;
import org.jspecify.annotations.Nullable;

/**
 * Changes of frame that a method makes part of the way through, or only on some condition. Each
 * returns what {@link #end} needs, which is null unless the frame was changed.
 */
@InJavaBase
public final class Detours {
  /** Tells a detour from the root, whose frame is null, from none. */
  private static final Object FROM_ROOT = new Object();

  private Detours() {}

  public static Object begin(@Nullable Object token) {
    Object saved = Handoff.enter(token);
    return saved == null ? FROM_ROOT : saved;
  }

  /** Moves to the root, unless a detour has begun. */
  public static @Nullable Object toRoot(@Nullable Object begun) {
    return begun != null || ThreadCell.mine().frame == null ? begun : begin(null);
  }

  public static @Nullable Object toRootIf(boolean shared, @Nullable Object begun) {
    return shared ? toRoot(begun) : begun;
  }

  public static @Nullable Object toRootIfNull(@Nullable Object instance) {
    return toRootIf(instance == null, null);
  }

  public static void end(@Nullable Object begun) {
    if (begun != null) {
      Handoff.exit(begun == FROM_ROOT ? null : begun);
    }
  }
}
