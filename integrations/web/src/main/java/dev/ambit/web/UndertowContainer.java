package dev.ambit.web;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.channels.SocketChannel;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Undertow has no event after an error page, but says which pages there are. It never reuses a
 * request, and changes that request in place for each dispatch.
 */
final class UndertowContainer extends Container {
  private final ServletContext context;

  UndertowContainer(ServletContext context) {
    this.context = context;
  }

  @Override
  boolean isMapped(String filter, DispatcherType type) throws ReflectiveOperationException {
    Object mappings =
        Reflection.get(context, "getDeployment", "getDeploymentInfo", "getFilterMappings");
    for (Object mapping : (Collection<?>) mappings) {
      if (Reflection.get(mapping, "getFilterName").equals(filter)
          && Reflection.get(mapping, "getDispatcher") == type) {
        return true;
      }
    }
    return false;
  }

  @Override
  @Nullable SocketChannel socketOf(HttpServletRequest request) throws ReflectiveOperationException {
    Object connection = Reflection.get(request, "getExchange", "getConnection");
    return (SocketChannel) Reflection.read(connection, "channel", "conduit", "socketChannel");
  }

  @Override
  boolean hasDropped(Exchange exchange) {
    if (exchange.seemsForgotten()) {
      // A slow client can hold up onComplete or the error page for any time.
      return !exchange.isOwedACall()
          || exchangeSays(exchange, true, "isComplete")
          || isDisconnected(exchange);
    }
    // Undertow may tell no listener that the client has gone, and leave the rest to the timeout.
    return exchange.waitsWithoutTimeout() && isDisconnected(exchange);
  }

  private static boolean isDisconnected(Exchange exchange) {
    return exchangeSays(exchange, false, "getConnection", "isOpen");
  }

  private static boolean exchangeSays(Exchange exchange, boolean answer, String... getters) {
    try {
      Object own = Reflection.get(exchange.request, "getExchange");
      return Reflection.get(own, getters).equals(answer);
    } catch (ReflectiveOperationException otherVersion) {
      return exchange.seemsForgotten();
    }
  }

  @Override
  @Nullable String idOf(HttpServletRequest request) {
    return null;
  }

  @Override
  boolean mayShowErrorPage(Exchange exchange, @Nullable Throwable thrown) {
    try {
      Object pages = Reflection.get(context, "getDeployment", "getErrorPages");
      if (thrown == null) {
        int status = exchange.response.getStatus();
        return exchange.wasErrorSent()
            && Reflection.test(pages, "getErrorLocation", int.class, status);
      }
      return Reflection.get(exchange.request, "getExchange", "isResponseStarted").equals(false)
          && (Reflection.test(pages, "getErrorLocation", Throwable.class, thrown)
              || Reflection.test(pages, "getErrorLocation", int.class, 500));
    } catch (ReflectiveOperationException otherVersion) {
      return true;
    }
  }

  @Override
  boolean startsAsyncWithWrappers() {
    return true;
  }

  @Override
  boolean endForward(HttpServletResponse response) {
    return Reflection.run(response, "closeStreamAndWriter");
  }

  @Override
  boolean readsBodyToFind(HttpServletRequest request, String name) {
    return !parametersBeforeForm(request, request.getQueryString()).containsKey(name);
  }

  @Override
  @SuppressWarnings("unchecked") // It is declared as a map of deques of strings.
  Map<String, ? extends Collection<String>> parametersBeforeForm(
      HttpServletRequest request, @Nullable String query) {
    try {
      return (Map<String, Collection<String>>) Reflection.get(request, "getQueryParameters");
    } catch (ReflectiveOperationException otherVersion) {
      return super.parametersBeforeForm(request, query);
    }
  }

  @Override
  boolean assumesLatin1ForForms() {
    return true;
  }

  @Override
  boolean assumesLatin1ForPartNames() {
    return true;
  }

  /** Undertow would answer its own exceptions with 500. */
  @Override
  RuntimeException refusalFor(Exception failure) {
    boolean tooLarge =
        Refusal.causesOf(failure).stream()
            .anyMatch(cause -> cause.getClass().getSimpleName().matches(".*Too(Big|Large).*"));
    return new Refusal(failure.toString(), tooLarge, failure);
  }
}
