package dev.ambit.spring;

import dev.ambit.Scope;
import dev.ambit.web.RequestInput;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.lang.reflect.Method;
import java.security.Principal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A servlet request as other threads see it: the real one while it is leased, and then a copy.
 *
 * <p>What is fixed is copied at once, as a forward changes it and wrappers may not outlive their
 * filter. What the application can change is read at the release. Headers and parameters come from
 * {@link RequestInput}, which has its own copy.
 */
final class DetachedRequest extends LeasedCalls {
  private final RequestInput input = RequestInput.getCurrent();
  private final String scheme;
  private final String serverName;
  private final int serverPort;
  private final String contextPath;
  private final String servletPath;
  private final String path;
  private final String remoteAddress;
  private final boolean secure;
  private final Locale locale;
  private final @Nullable String query;
  private final Supplier<Map<String, Object>> attributes;
  private final Supplier<Cookie @Nullable []> cookies;
  private final Supplier<@Nullable HttpSession> session;
  private final Supplier<@Nullable Principal> principal;

  DetachedRequest(HttpServletRequest request, RequestLease lease) {
    super(request, lease);
    scheme = request.getScheme();
    serverName = request.getServerName();
    serverPort = request.getServerPort();
    contextPath = request.getContextPath();
    servletPath = request.getServletPath();
    path = request.getRequestURI();
    remoteAddress = request.getRemoteAddr();
    secure = request.isSecure();
    locale = request.getLocale();
    query = request.getQueryString();
    attributes = lease.keep(() -> attributesOf(request));
    cookies = lease.<Cookie @Nullable []>keep(request::getCookies);
    session = lease.<@Nullable HttpSession>keep(() -> request.getSession(false));
    // Spring Security's wrapper reads the calling task's context, which is cleared by the release.
    principal =
        lease.<@Nullable Principal>keep(
            Scope.getCurrent().<@Nullable Principal>bindSupplier(request::getUserPrincipal));
  }

  /** Returns the container's own request. Touches only wrappers, so it is safe at any time. */
  static ServletRequest unwrap(ServletRequest request) {
    return request instanceof ServletRequestWrapper wrapper
        ? unwrap(wrapper.getRequest())
        : request;
  }

  private static Map<String, Object> attributesOf(HttpServletRequest request) {
    Map<String, Object> copy = new ConcurrentHashMap<>(32);
    for (String name : Collections.list(request.getAttributeNames())) {
      store(copy, name, request.getAttribute(name));
    }
    return copy;
  }

  private static @Nullable Object store(
      Map<String, Object> attributes, Object name, @Nullable Object value) {
    return value == null ? attributes.remove(name) : attributes.put((String) name, value);
  }

  @Override
  @Nullable Object afterTheResponse(Method method, Object[] arguments) {
    return switch (method.getName()) {
      case "getMethod" -> input.method();
      case "getScheme" -> scheme;
      case "getServerName" -> serverName;
      case "getServerPort" -> serverPort;
      case "getContextPath" -> contextPath;
      case "getServletPath" -> servletPath;
      case "getRequestURI" -> path;
      case "getRequestURL" -> url();
      case "getQueryString" -> query;
      case "getRemoteAddr" -> remoteAddress;
      case "isSecure" -> secure;
      case "getLocale" -> locale;
      case "getContentType" -> input.header("Content-Type").orElse(null);
      case "getHeader" -> input.header((String) arguments[0]).orElse(null);
      case "getHeaders" ->
          Collections.enumeration(input.headers().getOrDefault(arguments[0], List.of()));
      case "getHeaderNames" -> Collections.enumeration(input.headers().keySet());
      case "getParameter" -> input.merged((String) arguments[0]).orElse(null);
      case "getParameterValues" -> parameters().get(arguments[0]);
      case "getParameterNames" -> Collections.enumeration(input.merged().keySet());
      case "getParameterMap" -> parameters();
      case "getCookies" -> cookies.get();
      case "getAttribute" -> attributes.get().get(arguments[0]);
      case "getAttributeNames" -> Collections.enumeration(attributes.get().keySet());
      case "setAttribute" -> store(attributes.get(), arguments[0], arguments[1]);
      case "removeAttribute" -> store(attributes.get(), arguments[0], null);
      case "getUserPrincipal" -> principal.get();
      case "getRemoteUser" -> remoteUser();
      case "getSession" -> session(method.getParameterCount() == 0 || (boolean) arguments[0]);
      default -> super.afterTheResponse(method, arguments);
    };
  }

  @SuppressWarnings("JdkObsolete") // The servlet API asks for a StringBuffer.
  private StringBuffer url() {
    boolean usualPort = serverPort == (scheme.equals("https") ? 443 : 80);
    return new StringBuffer(
        scheme + "://" + serverName + (usualPort ? "" : ":" + serverPort) + path);
  }

  private Map<String, String[]> parameters() {
    Map<String, String[]> parameters = new LinkedHashMap<>();
    input.merged().forEach((name, values) -> parameters.put(name, values.toArray(String[]::new)));
    return Collections.unmodifiableMap(parameters);
  }

  private @Nullable String remoteUser() {
    Principal user = principal.get();
    return user == null ? null : user.getName();
  }

  private @Nullable HttpSession session(boolean create) {
    HttpSession existing = session.get();
    if (existing == null && create) {
      throw new IllegalStateException(
          "The request had no session, and none can be created after the response is complete."
              + " Create it before the work is handed off.");
    }
    return existing;
  }
}
