package dev.ambit.agent.libraries.vertx;

import dev.ambit.agent.jdk.threads.ThreadCell;
import dev.ambit.agent.rules.Proxies;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.Frame;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The listeners of a Vert.x future. */
@InJavaBase
public final class VertxFutures {
  private static final String FUTURES = "io.vertx.core.impl.future.";

  /** The listeners' interface, which differs between versions. */
  private static final ClassValue<Class<?>> LISTENER =
      new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> future) {
          Class<?> base = future;
          while (!base.getName().equals(FUTURES + "FutureImpl")) {
            base = Objects.requireNonNull(base.getSuperclass());
          }
          for (Method method : base.getDeclaredMethods()) {
            if (method.getName().equals("addListener")) {
              return method.getParameterTypes()[0];
            }
          }
          throw new LinkageError(base + " has no addListener");
        }
      };

  private VertxFutures() {}

  /** A composite future needs no scope, and must find itself again to stop listening. */
  public static @Nullable Object bind(Object future, @Nullable Object listener) {
    Frame frame = ThreadCell.mine().capture();
    return frame == null
            || listener == null
            || listener.getClass().getName().equals(FUTURES + "CompositeFutureImpl")
        ? listener
        : Proxies.bind(LISTENER.get(future.getClass()), frame, listener);
  }
}
