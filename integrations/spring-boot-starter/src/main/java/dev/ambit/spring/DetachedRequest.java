package dev.ambit.spring;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A servlet request as other threads see it: the real one while it is leased, and then a copy. */
final class DetachedRequest implements InvocationHandler {
  private final HttpServletRequest request;
  private final RequestLease lease;
  private final Map<String, Supplier<@Nullable Object>> forwardedPaths;

  DetachedRequest(
      HttpServletRequest request,
      RequestLease lease,
      Map<String, Supplier<@Nullable Object>> forwardedPaths) {
    this.request = request;
    this.lease = lease;
    this.forwardedPaths = forwardedPaths;
  }

  /** Returns the answers that will change when the present forward returns, by method name. */
  @SuppressWarnings("JdkObsolete") // The servlet API asks for a StringBuffer.
  static Map<String, Supplier<@Nullable Object>> pathsIfForwarded(HttpServletRequest request) {
    if (request.getDispatcherType() != DispatcherType.FORWARD) {
      return Map.of();
    }
    Map<String, Supplier<@Nullable Object>> paths = new HashMap<>();
    paths.put("getServletPath", RequestCopy.<@Nullable Object>now(request::getServletPath));
    paths.put("getPathInfo", RequestCopy.<@Nullable Object>now(request::getPathInfo));
    paths.put("getRequestURI", RequestCopy.<@Nullable Object>now(request::getRequestURI));
    paths.put("getQueryString", RequestCopy.<@Nullable Object>now(request::getQueryString));
    StringBuffer url = request.getRequestURL();
    paths.put("getRequestURL", () -> new StringBuffer(url));
    return paths;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    Supplier<@Nullable Object> forwarded = forwardedPaths.get(method.getName());
    if (forwarded != null) {
      return forwarded.get();
    }
    if (method.getName().equals("getSession")) {
      HttpSession session = session(method.getParameterCount() == 0 || (boolean) arguments[0]);
      return session == null ? null : lease.sessionChanges().watch(session, repository());
    }
    if (RequestCopy.answers(method)) {
      return lease.<@Nullable Object, Throwable>read(
          () -> copyIfLive(Proxies.forward(request, method, arguments), method.getReturnType()));
    }
    return whileLeased(request, lease).invoke(proxy, method, arguments);
  }

  /** Passes calls to a request or response while it is leased, and then refuses them. */
  static InvocationHandler whileLeased(Object target, RequestLease lease) {
    return (proxy, method, arguments) ->
        lease.<@Nullable Object, Throwable>either(
            () -> copyIfLive(Proxies.forward(target, method, arguments), method.getReturnType()),
            () -> {
              throw RequestCopy.refusal(method);
            });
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

  /** Returns the object that the request's own thread gets. */
  @Nullable HttpSession session(boolean create) {
    return lease.<@Nullable HttpSession, RuntimeException>either(
        () -> request.getSession(create), () -> sessionAfterTheResponse(create));
  }

  private @Nullable HttpSession sessionAfterTheResponse(boolean create) {
    HttpSession existing =
        lease.<@Nullable HttpSession, RuntimeException>read(() -> request.getSession(false));
    if (existing == null && create) {
      throw new IllegalStateException(
          "The request had no session, and none can be created after the response is complete."
              + " Create it before the work is handed off.");
    }
    return existing;
  }

  /** Returns Spring Session's repository, if that keeps this request's session. */
  @Nullable Object repository() {
    return lease.<@Nullable Object, RuntimeException>read(
        () -> request.getAttribute("org.springframework.session.SessionRepository"));
  }
}
