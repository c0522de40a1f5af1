package dev.ambit.web;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tomcat tells request listeners when a synchronous request's error page is done. It can recycle an
 * async request without calling {@code onComplete}, as after some I/O errors, and that shows only
 * in the request itself.
 */
final class TomcatContainer extends Container {
  /** Where Tomcat 10 notes why it dropped parameters. Later versions throw instead. */
  private static final String FAILURE = "org.apache.catalina.parameter_parse_failed_reason";

  private final ServletContext context;
  private final boolean reachesHeaders = reachesHeaders();

  TomcatContainer(ServletContext context) {
    this.context = context;
    try {
      context.addListener(new AfterErrorPage());
    } catch (IllegalStateException | UnsupportedOperationException alreadyStarted) {
      // Then the watch finds those ends too.
    }
  }

  private static boolean reachesHeaders() {
    try {
      TomcatHeaders.link();
      return true;
    } catch (LinkageError hiddenOrOtherVersion) {
      return false;
    }
  }

  private static final class AfterErrorPage implements ServletRequestListener {
    @Override
    public void requestDestroyed(ServletRequestEvent event) {
      Exchange.dispatchesEnded(event.getServletRequest());
    }
  }

  @Override
  boolean isMapped(String filter, DispatcherType type) throws ReflectiveOperationException {
    Object resources = context.getAttribute("org.apache.catalina.resources");
    if (resources == null) {
      return false;
    }
    for (Object mapping : (Object[]) Reflection.get(resources, "getContext", "findFilterMaps")) {
      if (Reflection.get(mapping, "getFilterName").equals(filter)
          && Arrays.asList((Object[]) Reflection.get(mapping, "getDispatcherNames"))
              .contains(type.name())) {
        return true;
      }
    }
    return false;
  }

  @Override
  @Nullable SocketChannel socketOf(HttpServletRequest request) throws ReflectiveOperationException {
    Object channel =
        Reflection.read(request, "request", "coyoteRequest", "hook", "socketWrapper", "socket");
    return Reflection.get(channel, "getIOChannel") instanceof SocketChannel socket ? socket : null;
  }

  @Override
  List<String> headersOf(HttpServletRequest request) {
    List<String> copy = reachesHeaders ? TomcatHeaders.of(request) : null;
    return copy != null ? copy : super.headersOf(request);
  }

  @Override
  boolean hasDropped(Exchange exchange) {
    return !exchange.hasItsRequest();
  }

  /** Recycling takes the context away at once, and can leave the id for any time. */
  @Override
  String idOf(HttpServletRequest request) {
    return request.getServletContext() == null ? "" : request.getRequestId();
  }

  @Override
  boolean endForward(HttpServletResponse response) {
    return Reflection.run(response, "finish");
  }

  @Override
  boolean assumesLatin1ForForms() {
    return true;
  }

  @Override
  void requireAllParameters(HttpServletRequest request) {
    Object reason = request.getAttribute(FAILURE);
    if (reason != null && !reason.toString().equals("NO_NAME")) {
      throw new Refusal(reason.toString(), reason.toString().equals("POST_TOO_LARGE"), null);
    }
  }
}
