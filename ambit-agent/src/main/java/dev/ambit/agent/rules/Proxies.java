package dev.ambit.agent.rules;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.Handoff;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Binds callbacks whose interfaces {@code java.base} cannot name. Only a library sees a proxy. */
@InJavaBase
public final class Proxies {
  private Proxies() {}

  /** Returns a proxy whose every method runs in a frame. */
  public static Object bind(Class<?> type, @Nullable Object frame, Object target) {
    return of(type, new Calls(frame, target));
  }

  public static Object of(Class<?> type, InvocationHandler calls) {
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, calls);
  }

  public record Calls(@Nullable Object frame, Object target) implements InvocationHandler {
    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
        throws Throwable {
      Object saved = Handoff.enter(frame);
      try {
        return method.invoke(target, arguments);
      } catch (InvocationTargetException e) {
        throw Objects.requireNonNull(e.getCause());
      } finally {
        Handoff.exit(saved);
      }
    }
  }
}
