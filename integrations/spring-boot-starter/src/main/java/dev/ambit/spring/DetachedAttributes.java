package dev.ambit.spring;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.util.WebUtils;

/** What {@code RequestContextHolder} gives to work that a request handed off. */
final class DetachedAttributes extends ServletRequestAttributes {
  private final DetachedRequest request;
  private final RequestLease lease;

  private DetachedAttributes(
      DetachedRequest request, @Nullable HttpServletResponse response, RequestLease lease) {
    super(
        Proxies.of(HttpServletRequest.class, request),
        response == null
            ? null
            : Proxies.of(HttpServletResponse.class, DetachedRequest.whileLeased(response, lease)));
    this.request = request;
    this.lease = lease;
  }

  /** Returns what makes a stand-in for attributes that hold a leased request, or else null. */
  static @Nullable Supplier<Object> standInFor(Object attributes, Dispatch dispatch) {
    if (!(attributes instanceof ServletRequestAttributes servlet)
        || attributes instanceof DetachedAttributes) {
      return null;
    }
    HttpServletRequest seen = servlet.getRequest();
    RequestLease under = RequestLease.under(seen);
    RequestLease lease = under == null ? dispatch.lease : under;
    if (under == null && !lease.isOf(seen)) {
      return null;
    }
    // A RequestContextListener has the container's own request.
    HttpServletRequest request = under == null ? lease.request() : seen;
    Map<String, Supplier<@Nullable Object>> paths =
        dispatch.isOnThisThread() && lease == dispatch.lease
            ? DetachedRequest.pathsIfForwarded(request)
            : Map.of();
    return () ->
        new DetachedAttributes(
            new DetachedRequest(request, lease, paths), servlet.getResponse(), lease);
  }

  @Override
  public @Nullable Object getAttribute(String name, int scope) {
    Object value = super.getAttribute(name, scope);
    if (scope == SCOPE_SESSION && value != null && !isImmutableSessionAttribute(name, value)) {
      lease.sessionChanges().lent(name, value);
    }
    return value;
  }

  /** The same object as on the request's own thread, which may be making the same session bean. */
  @Override
  public Object getSessionMutex() {
    return WebUtils.getSessionMutex(requireNonNull(request.session(true)));
  }

  @Override
  public void registerDestructionCallback(String name, Runnable callback, int scope) {
    if (scope == SCOPE_REQUEST) {
      lease.operation.closeAtEnd(OperationBeans.destruction(callback)::run);
    } else {
      super.registerDestructionCallback(name, callback, scope);
    }
  }
}
