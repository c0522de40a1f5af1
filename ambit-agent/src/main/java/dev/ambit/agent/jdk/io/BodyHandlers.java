package dev.ambit.agent.jdk.io;

import dev.ambit.agent.rules.Callback;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Binds an HTTP request's body handler, and the subscriber that it makes, to the request's scope.
 * By wrappers, since the places that call them change between updates of one JDK.
 */
@InJavaBase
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
    return Proxy.newProxyInstance(
        type.getClassLoader(), new Class<?>[] {type}, new Handler(request, handler));
  }

  private record Handler(Object request, Object target) implements InvocationHandler {
    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
        throws Throwable {
      if (method.getDeclaringClass() == Object.class) {
        return method.invoke(target, arguments);
      }
      Object frame = Attachment.of(request).take(request);
      Object saved = Handoff.enter(frame);
      try {
        return Callback.wrap(method.getReturnType(), method.invoke(target, arguments), frame);
      } catch (InvocationTargetException e) {
        throw Objects.requireNonNull(e.getCause());
      } finally {
        Handoff.exit(saved);
      }
    }
  }
}
