package dev.ambit.engine;

import org.jspecify.annotations.Nullable;

/**
 * A scope and the task values that go with it. Immutable, so a hand-off moves one pointer. The root
 * is normally the null frame; it has a real one only while there is something to carry.
 */
public class Frame {
  /** Whether there are {@link Mirrors}. Set once, before the volatile write of their listener. */
  static boolean mirrored;

  public final ScopeState scope;
  final @Nullable Binding[] values;

  Frame(ScopeState scope, @Nullable Binding[] values) {
    this.scope = scope;
    this.values = values;
  }

  /** For a scope, which is its own starting frame. */
  Frame(@Nullable Binding[] values) {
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

  static @Nullable Binding[] valuesOf(@Nullable Frame frame) {
    return frame == null ? Bindings.NONE : frame.values;
  }

  /** Returns a frame like the given one, with other task values. */
  static @Nullable Frame withValues(@Nullable Frame frame, @Nullable Binding[] values) {
    if (frame instanceof EnteredFrame entered) {
      return new EnteredFrame(withValues(entered.plain, values), entered.entry);
    }
    ScopeState scope = scopeOf(frame);
    return scope == ScopeState.ROOT && values == Bindings.NONE ? null : new Frame(scope, values);
  }
}
