package dev.ambit.agent.runtime;

import dev.ambit.engine.Frame;
import dev.ambit.engine.Handoff;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Binds an HTTP request's body handler, and the subscriber that it makes, to the request's scope.
 * By proxies, since {@code java.base} cannot name their interfaces and the places that call them
 * change between updates of one JDK. Only the client sees a proxy.
 */
public final class BodyHandlers {
  private static final String HANDLER = "java.net.http.HttpResponse$BodyHandler";

  private BodyHandlers() {}

  /** Returns the handler that a request should keep. Calling it uses the request's token up. */
  public static Object bind(Object request, Object handler) throws ClassNotFoundException {
    Frame frame = ThreadCell.mine().capture();
    if (frame == null) {
      return handler;
    }
    Attachment.of(request).set(request, frame);
    Class<?> type = Class.forName(HANDLER, false, request.getClass().getClassLoader());
    return proxy(type, new Handler(request, handler));
  }

  private record Handler(Object request, Object target) implements InvocationHandler {
    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
        throws Throwable {
      if (method.getDeclaringClass() == Object.class) {
        return call(null, target, method, arguments);
      }
      Object frame = Attachment.of(request).take(request);
      Object subscriber = call(frame, target, method, arguments);
      return subscriber == null
          ? null
          : proxy(method.getReturnType(), new Subscriber(frame, subscriber));
    }
  }

  private record Subscriber(@Nullable Object frame, Object target) implements InvocationHandler {
    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
        throws Throwable {
      return call(frame, target, method, arguments);
    }
  }

  private static Object proxy(Class<?> type, InvocationHandler calls) {
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, calls);
  }

  private static @Nullable Object call(
      @Nullable Object frame, Object target, Method method, Object @Nullable [] arguments)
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
