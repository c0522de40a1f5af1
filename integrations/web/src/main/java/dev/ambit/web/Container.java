package dev.ambit.web;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.Part;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the Servlet API leaves open, for one context. This class has the answers that are safe
 * anywhere, and each subclass knows better for its container. Requests and responses here are the
 * container's own, without wrappers.
 */
class Container {
  /** Set once, before the filter's first request. */
  private boolean filterSeesEveryDispatch;

  /** Recognises the container of a filter that is starting, and prepares it. */
  static Container of(FilterConfig filter) {
    ServletContext context = filter.getServletContext();
    String type = context.getClass().getName();
    Container container;
    if (type.startsWith("org.apache.catalina.")) {
      container = new TomcatContainer(context);
    } else if (type.startsWith("org.eclipse.jetty.")) {
      container = new JettyContainer(context);
    } else if (type.startsWith("io.undertow.")) {
      container = new UndertowContainer(context);
    } else {
      return new Container();
    }
    container.filterSeesEveryDispatch = container.isMappedEverywhere(context, filter);
    return container;
  }

  private boolean isMappedEverywhere(ServletContext context, FilterConfig filter) {
    String name = filter.getFilterName();
    try {
      FilterRegistration registration = context.getFilterRegistration(name);
      return registration != null
          && registration.getUrlPatternMappings().contains("/*")
          && isMapped(name, DispatcherType.FORWARD)
          && isMapped(name, DispatcherType.INCLUDE);
    } catch (ReflectiveOperationException | UnsupportedOperationException unknown) {
      return false;
    }
  }

  /** Whether a filter is known to be mapped to a type of dispatch. */
  boolean isMapped(String filter, DispatcherType type) throws ReflectiveOperationException {
    return false;
  }

  /** Whether every forward and include is known to pass the filter. */
  final boolean filterSeesEveryDispatch() {
    return filterSeesEveryDispatch;
  }

  /** Has the container run an action at the very end of a request, or returns false. */
  boolean announceEnd(HttpServletRequest request, Runnable action) {
    return false;
  }

  /** Returns the socket that a request came on, or null if that is not known. */
  @Nullable SocketChannel socketOf(HttpServletRequest request) throws ReflectiveOperationException {
    return null;
  }

  /** Returns a copy of a request's headers: a name, then one of its values, and so on. */
  List<String> headersOf(HttpServletRequest request) {
    List<String> pairs = new ArrayList<>(24);
    for (Enumeration<String> names = request.getHeaderNames(); names.hasMoreElements(); ) {
      String name = names.nextElement();
      if (!hasName(pairs, name)) {
        for (Enumeration<String> values = request.getHeaders(name); values.hasMoreElements(); ) {
          pairs.add(name);
          pairs.add(values.nextElement());
        }
      }
    }
    return pairs;
  }

  /** A container may list a name once for each spelling, each time with all of its values. */
  private static boolean hasName(List<String> pairs, String name) {
    for (int i = 0; i < pairs.size(); i += 2) {
      if (pairs.get(i).equalsIgnoreCase(name)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a request that waits for the container has been dropped without any call. */
  boolean hasDropped(Exchange exchange) {
    return exchange.seemsForgotten();
  }

  /** Returns what tells a request from later ones in the same object; null if there are none. */
  @Nullable String idOf(HttpServletRequest request) {
    return request.getRequestId();
  }

  /** Whether an error page may follow, for an exception or else for the response's status. */
  boolean mayShowErrorPage(Exchange exchange, @Nullable Throwable thrown) {
    return true;
  }

  /** Whether the request has failed, and an unread body is discarded once the dispatch is over. */
  boolean discardsBody(HttpServletRequest request) {
    return false;
  }

  /** Whether {@code startAsync()} takes the filter chain's request and response, not its own. */
  boolean startsAsyncWithWrappers() {
    return false;
  }

  /**
   * Whether a task of {@code AsyncContext.start} is dropped if the request ends before its turn.
   */
  boolean dropsLateTasks() {
    return false;
  }

  /** Ends a forward as for a response that has no wrapper, or returns false. */
  boolean endForward(HttpServletResponse response) {
    return false;
  }

  /** Whether {@code getParameter} parses the form when it is asked for a name. */
  boolean readsBodyToFind(HttpServletRequest request, String name) {
    return true;
  }

  /** Returns the values that precede a form's among the parameters, given the client's query. */
  Map<String, ? extends Collection<String>> parametersBeforeForm(
      HttpServletRequest request, @Nullable String query) {
    return Decoding.queryAsFarAsValid(query);
  }

  /** Whether a URL-encoded form that names no charset is decoded as ISO-8859-1. */
  boolean assumesLatin1ForForms() {
    return false;
  }

  /** The same for the names of a multipart form's fields and files. */
  boolean assumesLatin1ForPartNames() {
    return false;
  }

  /** Whether a part is in buffers that are taken back after the request, even from a reader. */
  boolean isInBuffers(HttpServletRequest request, Part part) {
    return false;
  }

  /** Throws if the container dropped parameters without an exception. */
  void requireAllParameters(HttpServletRequest request) {}

  /** Returns an exception that stands for a failure to parse, and gives a 4xx response. */
  RuntimeException refusalFor(Exception failure) {
    return failure instanceof RuntimeException own ? own : Refusal.malformed(failure);
  }
}
