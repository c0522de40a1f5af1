package dev.ambit.spring;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes calls to a servlet request or response while it is leased, and then refuses them. */
class LeasedCalls implements InvocationHandler {
  private final Object target;
  private final RequestLease lease;

  LeasedCalls(Object target, RequestLease lease) {
    this.target = target;
    this.lease = lease;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      case "toString" -> "Ambit's stand-in for a " + target.getClass().getName();
      default ->
          lease.<@Nullable Object, Throwable>either(
              () -> forward(method, arguments), () -> afterTheResponse(method, arguments));
    };
  }

  private @Nullable Object forward(Method method, Object[] arguments) throws Throwable {
    try {
      return copyIfLive(method.invoke(target, arguments), method.getReturnType());
    } catch (InvocationTargetException wrapped) {
      throw wrapped.getTargetException();
    }
  }

  /** A container's enumerations and maps read its buffers, and would go on after the lease. */
  private static @Nullable Object copyIfLive(@Nullable Object result, Class<?> declared) {
    if (result instanceof Enumeration<?> live && declared == Enumeration.class) {
      return Collections.enumeration(Collections.list(live));
    }
    if (result instanceof Map<?, ?> live && declared == Map.class) {
      return Collections.unmodifiableMap(new LinkedHashMap<>(live));
    }
    return result;
  }

  /** Answers a call without touching the target, which may by now be another client's. */
  @Nullable Object afterTheResponse(Method method, Object[] arguments) {
    throw new IllegalStateException(
        ("%s.%s was called after the response was complete, when the container may be using the"
                + " object for another client. Call it before the work is handed off.")
            .formatted(method.getDeclaringClass().getSimpleName(), method.getName()));
  }
}
