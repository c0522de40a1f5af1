package dev.ambit.spring;

import static java.util.Map.entry;

import dev.ambit.Operation;
import dev.ambit.web.RequestInput;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpSession;
import java.lang.reflect.Method;
import java.security.Principal;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a container's request said as its response completed. Headers and parameters come from
 * {@link RequestInput}, which has its own copy. The lease's lock guards it.
 */
final class RequestCopy {
  private interface Answer {
    @Nullable Object of(RequestCopy copy, Object[] arguments);
  }

  private static final Map<String, Answer> ANSWERS =
      Map.ofEntries(
          answer("getMethod", (copy, none) -> copy.input().method()),
          answer("getScheme", (copy, none) -> copy.scheme),
          answer("getServerName", (copy, none) -> copy.serverName),
          answer("getServerPort", (copy, none) -> copy.serverPort),
          answer("getContextPath", (copy, none) -> copy.contextPath),
          answer("getServletPath", (copy, none) -> copy.servletPath),
          answer("getPathInfo", (copy, none) -> copy.pathInfo),
          answer("getRequestURI", (copy, none) -> copy.path),
          answer("getRequestURL", (copy, none) -> copy.url()),
          answer("getQueryString", (copy, none) -> copy.query),
          answer("getRemoteAddr", (copy, none) -> copy.remoteAddress),
          answer("isSecure", (copy, none) -> copy.secure),
          answer("getLocale", (copy, none) -> copy.locale),
          answer("getDispatcherType", (copy, none) -> copy.dispatcherType),
          answer("getServletContext", (copy, none) -> copy.context),
          answer("getCharacterEncoding", (copy, none) -> copy.encoding),
          answer("getContentType", (copy, none) -> copy.header("Content-Type")),
          answer("getHeader", (copy, name) -> copy.header((String) name[0])),
          answer("getHeaders", (copy, name) -> copy.headers(name[0])),
          answer("getHeaderNames", (copy, none) -> names(copy.input().headers())),
          answer("getParameter", (copy, name) -> copy.parameter((String) name[0])),
          answer("getParameterValues", (copy, name) -> copy.values((String) name[0])),
          answer("getParameterNames", (copy, none) -> names(copy.input().merged())),
          answer("getParameterMap", (copy, none) -> copy.parameters()),
          answer("getCookies", (copy, none) -> copy.cookies.get()),
          answer("getAttribute", (copy, name) -> copy.attributes.map().get(name[0])),
          answer("getAttributeNames", (copy, none) -> names(copy.attributes.map())),
          answer("setAttribute", (copy, pair) -> copy.store((String) pair[0], pair[1])),
          answer("removeAttribute", (copy, name) -> copy.store((String) name[0], null)),
          answer("getUserPrincipal", (copy, none) -> copy.principal.get()),
          answer("getRemoteUser", (copy, none) -> copy.remoteUser()),
          answer("getSession", (copy, create) -> copy.session.get()));

  private final Operation operation;
  private final String scheme;
  private final String serverName;
  private final int serverPort;
  private final String contextPath;
  private final String servletPath;
  private final @Nullable String pathInfo;
  private final String path;
  private final @Nullable String query;
  private final String remoteAddress;
  private final boolean secure;
  private final Locale locale;
  private final DispatcherType dispatcherType;
  private final ServletContext context;
  private final @Nullable String encoding;
  private final Attributes attributes;
  private final Supplier<Cookie @Nullable []> cookies;
  private final Supplier<@Nullable HttpSession> session;
  private final Supplier<@Nullable Principal> principal;

  /** Takes the request that {@code ScopeFilter} gave to the chain. */
  RequestCopy(HttpServletRequest scoped, Operation operation) {
    this.operation = operation;
    // That wrapper changes no answer, and has only to guard the parsing of cookies.
    HttpServletRequest request =
        scoped instanceof HttpServletRequestWrapper wrapper
                && wrapper.getRequest() instanceof HttpServletRequest inner
                && !(inner instanceof HttpServletRequestWrapper)
            ? inner
            : scoped;
    scheme = request.getScheme();
    serverName = request.getServerName();
    serverPort = request.getServerPort();
    contextPath = request.getContextPath();
    servletPath = request.getServletPath();
    pathInfo = request.getPathInfo();
    path = request.getRequestURI();
    query = request.getQueryString();
    remoteAddress = request.getRemoteAddr();
    secure = request.isSecure();
    locale = request.getLocale();
    dispatcherType = request.getDispatcherType();
    context = request.getServletContext();
    encoding = request.getCharacterEncoding();
    attributes = new Attributes(request);
    cookies = RequestCopy.<Cookie @Nullable []>now(scoped::getCookies);
    session = RequestCopy.<@Nullable HttpSession>now(() -> request.getSession(false));
    principal = RequestCopy.<@Nullable Principal>now(request::getUserPrincipal);
  }

  /** Reads from a request now, and returns what repeats the result, or the failure. */
  static <T extends @Nullable Object> Supplier<T> now(Supplier<T> read) {
    try {
      T result = read.get();
      return () -> result;
    } catch (RuntimeException failure) {
      return () -> {
        throw new IllegalStateException(
            "The response is complete, and reading this from the request had failed", failure);
      };
    }
  }

  private static Map.Entry<String, Answer> answer(String method, Answer answer) {
    return entry(method, answer);
  }

  static boolean answers(Method method) {
    return ANSWERS.containsKey(method.getName());
  }

  /** Answers a call of one of {@link HttpServletRequest}'s methods, or refuses it. */
  @Nullable Object answer(Method method, Object[] arguments) {
    Answer answer = ANSWERS.get(method.getName());
    if (answer == null) {
      throw refusal(method);
    }
    return answer.of(this, arguments);
  }

  static IllegalStateException refusal(Method method) {
    return new IllegalStateException(
        ("%s.%s was called after the response was complete, when the container may be using the"
                + " object for another client. Call it before the work is handed off.")
            .formatted(method.getDeclaringClass().getSimpleName(), method.getName()));
  }

  private RequestInput input() {
    return operation.scope().call(RequestInput::getCurrent);
  }

  private static Enumeration<String> names(Map<String, ?> map) {
    return Collections.enumeration(map.keySet());
  }

  private @Nullable Object store(String name, @Nullable Object value) {
    return value == null ? attributes.map().remove(name) : attributes.map().put(name, value);
  }

  @SuppressWarnings("JdkObsolete") // The servlet API asks for a StringBuffer.
  private StringBuffer url() {
    boolean usualPort = serverPort == (scheme.equals("https") ? 443 : 80);
    return new StringBuffer(
        scheme + "://" + serverName + (usualPort ? "" : ":" + serverPort) + path);
  }

  private @Nullable String header(String name) {
    return input().header(name).orElse(null);
  }

  private Enumeration<String> headers(Object name) {
    return Collections.enumeration(input().headers().getOrDefault(name, List.of()));
  }

  private @Nullable String parameter(String name) {
    String[] values = values(name);
    return values == null || values.length == 0 ? null : values[0];
  }

  /** A form that nobody parsed is gone. The query still answers for the names that it has. */
  private String @Nullable [] values(String name) {
    List<String> values;
    try {
      values = input().merged().get(name);
    } catch (IllegalStateException noForm) {
      values = input().query().get(name);
      if (values == null) {
        throw noForm;
      }
    }
    return values == null ? null : values.toArray(String[]::new);
  }

  private Map<String, String[]> parameters() {
    Map<String, String[]> parameters = new LinkedHashMap<>();
    input().merged().forEach((name, values) -> parameters.put(name, values.toArray(String[]::new)));
    return parameters;
  }

  private @Nullable String remoteUser() {
    Principal user = principal.get();
    return user == null ? null : user.getName();
  }
}
