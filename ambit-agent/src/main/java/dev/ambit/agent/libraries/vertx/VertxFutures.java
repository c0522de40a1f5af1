package dev.ambit.agent.libraries.vertx;

import dev.ambit.agent.rules.Callback;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import org.jspecify.annotations.Nullable;

/** The listeners of a Vert.x future. */
@InJavaBase
public final class VertxFutures {
  private static final String COMPOSITE = "io.vertx.core.impl.future.CompositeFutureImpl";

  private VertxFutures() {}

  /** A composite future needs no scope, and must find itself again to stop listening. */
  public static @Nullable Object bind(Class<?> type, @Nullable Object listener) {
    Frame frame = ThreadCell.mine().capture();
    return frame == null || listener == null || listener.getClass().getName().equals(COMPOSITE)
        ? listener
        : Callback.wrap(type, listener, frame);
  }
}
