package dev.ambit.engine.frames;

import dev.ambit.engine.variables.Box;
import dev.ambit.engine.variables.Boxes;
import dev.ambit.engine.variables.Mirrors;
import org.jspecify.annotations.Nullable;

/**
 * A scope and the task values that go with it. Immutable, so a hand-off moves one pointer. The root
 * is normally the null frame; it has a real one only while there is something to carry.
 */
public class Frame {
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

  /** Returns what a hand-off from code in the given frame captures. */
  public static @Nullable Frame captured(@Nullable Frame frame) {
    Frame plain = frame instanceof EnteredFrame entered ? entered.plain : frame;
    return mirrored ? Mirrors.snapshot(frame, plain) : plain;
  }

  public static @Nullable Box[] valuesOf(@Nullable Frame frame) {
    return frame == null ? Boxes.NONE : frame.values;
  }

  /** Returns a frame like the given one, with other task values. */
  public static @Nullable Frame withValues(@Nullable Frame frame, @Nullable Box[] values) {
    if (frame instanceof EnteredFrame entered) {
      return new EnteredFrame(withValues(entered.plain, values), entered.entry);
    }
    ScopeState scope = scopeOf(frame);
    return scope == ScopeState.ROOT && values == Boxes.NONE ? null : new Frame(scope, values);
  }
}
