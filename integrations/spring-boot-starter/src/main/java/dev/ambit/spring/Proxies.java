package dev.ambit.spring;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Stand-ins for the Servlet API's interfaces, which gain methods with each version. */
final class Proxies {
  private Proxies() {}

  /** Returns a proxy that is equal only to itself, and gives the handler all other calls. */
  static <T> T of(Class<T> type, InvocationHandler calls) {
    InvocationHandler all =
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "equals" -> proxy == arguments[0];
              case "hashCode" -> System.identityHashCode(proxy);
              case "toString" -> "Ambit's stand-in for an " + type.getSimpleName();
              default -> calls.invoke(proxy, method, arguments);
            };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, all));
  }

  static @Nullable Object forward(Object target, Method method, Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException wrapped) {
      throw wrapped.getTargetException();
    }
  }
}
