package dev.ambit.spring;

import dev.ambit.Operation;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.springframework.web.context.request.ServletRequestAttributes;

/** What {@code RequestContextHolder} gives to work that a request handed off. */
final class DetachedAttributes extends ServletRequestAttributes {
  private final Operation operation = Operation.getCurrent().orElseThrow();

  private DetachedAttributes(ServletRequestAttributes original, RequestLease lease) {
    super(
        proxy(HttpServletRequest.class, new DetachedRequest(original.getRequest(), lease)),
        original.getResponse() == null
            ? null
            : proxy(HttpServletResponse.class, new LeasedCalls(original.getResponse(), lease)));
  }

  /** Returns a stand-in for attributes that hold the leased request, and anything else as it is. */
  static Object standInFor(Object attributes, RequestLease lease) {
    return attributes instanceof ServletRequestAttributes servlet
            && lease.isOf(DetachedRequest.unwrap(servlet.getRequest()))
        ? new DetachedAttributes(servlet, lease)
        : attributes;
  }

  private static <T> T proxy(Class<T> type, InvocationHandler calls) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, calls));
  }

  @Override
  public void registerDestructionCallback(String name, Runnable callback, int scope) {
    if (scope == SCOPE_REQUEST) {
      operation.closeAtEnd(callback::run);
    } else {
      super.registerDestructionCallback(name, callback, scope);
    }
  }
}
