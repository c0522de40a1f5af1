package dev.ambit.engine.frames;

import dev.ambit.engine.variables.Boxes;
import dev.ambit.engine.variables.Slot;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a frame for as long as something else keeps its scope, and for the root after that.
 * The scope keeps the frame meanwhile, so task values never go before it does. A weak frame is
 * never entered: {@link Handoff} resolves it first.
 */
public final class WeakFrame extends Frame {
  /** Each scope's map from weak frames to the frames that they stand for. */
  private static final Slot KEPT = new Slot(null);

  /** Stands for the root. */
  public static final WeakFrame GONE = new WeakFrame();

  private final WeakReference<@Nullable Frame> target;

  private WeakFrame() {
    super(ScopeState.ROOT, Boxes.NONE);
    target = new WeakReference<>(null);
  }

  /** Takes a frame that is not the root's. */
  public WeakFrame(Frame frame) {
    super(ScopeState.ROOT, Boxes.NONE);
    target = new WeakReference<>(frame);
    if (frame != frame.scope) {
      keptBy(frame.scope).put(this, frame);
    }
  }

  @SuppressWarnings("unchecked") // Only this method sets the slot.
  private static Map<WeakFrame, Frame> keptBy(ScopeState scope) {
    synchronized (scope) {
      Object kept = KEPT.get(scope);
      if (kept == null) {
        kept = Collections.synchronizedMap(new WeakHashMap<>(2));
        KEPT.set(scope, kept);
      }
      return (Map<WeakFrame, Frame>) kept;
    }
  }

  /** Returns the frame that a weak one stands for, and any other as it is. */
  public static @Nullable Frame resolve(@Nullable Frame frame) {
    return frame instanceof WeakFrame weak ? weak.target.get() : frame;
  }

  /** As {@link #resolve}, for the last time. */
  public @Nullable Frame take() {
    Frame frame = target.get();
    if (frame != null && frame != frame.scope) {
      keptBy(frame.scope).remove(this);
    }
    return frame;
  }
}
