package dev.ambit.web;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.lang.reflect.Method;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Jetty has a listener of its own for the very end of a request, however that comes. An async
 * listener would not do: Jetty treats an exception differently as soon as there is one.
 */
final class JettyContainer extends Container {
  private final ServletContext context;

  JettyContainer(ServletContext context) {
    this.context = context;
  }

  @Override
  boolean isMapped(String filter, DispatcherType type) throws ReflectiveOperationException {
    Object mappings =
        Reflection.get(context, "getContextHandler", "getServletHandler", "getFilterMappings");
    for (Object mapping : (Object[]) mappings) {
      if (Reflection.get(mapping, "getFilterName").equals(filter)
          && Reflection.test(mapping, "appliesTo", DispatcherType.class, type)) {
        return true;
      }
    }
    return false;
  }

  @Override
  @Nullable SocketChannel socketOf(HttpServletRequest request) throws ReflectiveOperationException {
    Object transport =
        Reflection.get(
            request,
            "getRequest",
            "getConnectionMetaData",
            "getConnection",
            "getEndPoint",
            "getTransport");
    return transport instanceof SocketChannel socket ? socket : null;
  }

  @Override
  boolean announceEnd(HttpServletRequest request, Runnable action) {
    try {
      Method coreRequest = request.getClass().getMethod("getRequest");
      Class<?> type = coreRequest.getReturnType();
      Consumer<Throwable> listener = failure -> action.run();
      type.getMethod("addCompletionListener", type, Consumer.class)
          .invoke(null, coreRequest.invoke(request), listener);
      return true;
    } catch (ReflectiveOperationException otherVersion) {
      return false;
    }
  }

  @Override
  @Nullable String idOf(HttpServletRequest request) {
    return null;
  }

  @Override
  boolean dropsLateTasks() {
    return true;
  }

  @Override
  boolean discardsBody(HttpServletRequest request) {
    return request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) != null
        || request.getAttribute("org.eclipse.jetty.server.error_status") != null;
  }

  @Override
  boolean isInBuffers(HttpServletRequest request, Part part) {
    return request.getAttribute("org.eclipse.jetty.multipartConfig")
            instanceof MultipartConfigElement config
        && (config.getFileSizeThreshold() < 0 || part.getSize() <= config.getFileSizeThreshold());
  }
}
