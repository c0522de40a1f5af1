package dev.ambit.engine.frames;

import dev.ambit.engine.variables.Box;
import dev.ambit.engine.variables.Boxes;
import dev.ambit.engine.variables.Mirrors;
import org.jspecify.annotations.Nullable;

/**
 * A scope and the task values that go with it. The root is normally the null frame; it has a real
 * one only while there is something to carry.
 *
 * <p>A write makes a new frame, which is a <em>draft</em>: only the task that made it can see it,
 * so that task's next writes change it in place. Whatever shares a frame or its values freezes it
 * first. After that it never changes, and a hand-off moves one pointer.
 */
public abstract class Frame {
  /** Whether there are {@link Mirrors}. Set once, before the volatile write of their listener. */
  public static boolean mirrored;

  public final ScopeState scope;
  public final @Nullable Box[] values;

  Frame(ScopeState scope, @Nullable Box[] values) {
    this.scope = scope;
    this.values = values;
  }

  /** For a scope, which is its own starting frame. */
  Frame(@Nullable Box[] values) {
    this.scope = (ScopeState) this;
    this.values = values;
  }

  /** Returns the scope of a frame. */
  public static ScopeState scopeOf(@Nullable Frame frame) {
    return frame == null ? ScopeState.ROOT : frame.scope;
  }

  /** Returns the same frame, which later writes will leave as it is. */
  public static @Nullable Frame frozen(@Nullable Frame frame) {
    if (frame instanceof TaskFrame written && written.draft != null) {
      written.draft = null;
    }
    return frame;
  }

  /** Returns what a hand-off from code in the given frame captures. */
  public static @Nullable Frame captured(@Nullable Frame frame) {
    Frame plain = frozen(frame) instanceof EnteredFrame entered ? entered.plain : frame;
    return mirrored ? Mirrors.snapshot(frame, plain) : plain;
  }

  public static @Nullable Box[] valuesOf(@Nullable Frame frame) {
    return frame == null ? Boxes.NONE : frame.values;
  }

  /** Returns a frame like the given one, with other task values. */
  public static @Nullable TaskFrame withValues(@Nullable Frame frame, @Nullable Box[] values) {
    if (frozen(frame) instanceof EnteredFrame entered) {
      return new EnteredFrame(withValues(entered.plain, values), entered.entry);
    }
    ScopeState scope = scopeOf(frame);
    return scope == ScopeState.ROOT && values == Boxes.NONE ? null : new TaskFrame(scope, values);
  }
}
