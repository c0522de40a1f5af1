package dev.ambit.web;

import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/**
 * One exchange's wrappers. Wherever the application would have met the same object twice, it meets
 * the same wrapper twice.
 */
final class Wrappers {
  private final Exchange exchange;

  // Around the container's own objects.
  private final ScopedRequest originalRequest;
  private final ScopedResponse originalResponse;

  // Around the latest others, such as those that were given to startAsync.
  private volatile @Nullable ScopedRequest otherRequest;
  private volatile @Nullable ScopedResponse otherResponse;
  private volatile @Nullable ScopedInputStream input;
  private volatile @Nullable ScopedOutputStream output;

  Wrappers(Exchange exchange) {
    this.exchange = exchange;
    originalRequest = new ScopedRequest(exchange.request, exchange);
    originalResponse = new ScopedResponse(exchange.response, exchange);
  }

  static HttpServletRequest innermost(HttpServletRequest request) {
    return request instanceof ServletRequestWrapper wrapper
            && wrapper.getRequest() instanceof HttpServletRequest inner
        ? innermost(inner)
        : request;
  }

  static HttpServletResponse innermost(HttpServletResponse response) {
    return response instanceof ServletResponseWrapper wrapper
            && wrapper.getResponse() instanceof HttpServletResponse inner
        ? innermost(inner)
        : response;
  }

  private boolean isScoped(ServletRequest request) {
    return (request instanceof ScopedRequest scoped && scoped.exchange == exchange)
        || (request instanceof ServletRequestWrapper wrapper && isScoped(wrapper.getRequest()));
  }

  private boolean isScoped(ServletResponse response) {
    return (response instanceof ScopedResponse scoped && scoped.exchange == exchange)
        || (response instanceof ServletResponseWrapper wrapper && isScoped(wrapper.getResponse()));
  }

  /**
   * Returns the request for a dispatch. Tomcat puts a dispatch's own wrapper beneath all others, so
   * that caller and target would share one object where they had two without the filter.
   */
  ServletRequest forDispatch(ServletRequest request) {
    if (request instanceof ScopedRequest bare
        && bare.getRequest() != bare.wrapped
        && bare.getRequest() instanceof HttpServletRequest inserted) {
      bare.setRequest(bare.wrapped);
      return new ScopedRequest(inserted, exchange);
    }
    return request == exchange.request || !(request instanceof HttpServletRequest http)
        ? around(request)
        : isScoped(http) ? http : new ScopedRequest(http, exchange);
  }

  /** As for the request. */
  ServletResponse forDispatch(ServletResponse response) {
    originalResponse.dispatchBegins();
    if (response instanceof ScopedResponse bare
        && bare.getResponse() != bare.wrapped
        && bare.getResponse() instanceof HttpServletResponse inserted) {
      bare.setResponse(bare.wrapped);
      return new ScopedResponse(inserted, exchange);
    }
    return response == exchange.response || !(response instanceof HttpServletResponse http)
        ? around(response)
        : isScoped(http) ? http : new ScopedResponse(http, exchange);
  }

  /** Returns what the container would have been given without the filter. */
  ServletRequest peel(ServletRequest request) {
    if (request instanceof ScopedRequest bare && bare.exchange == exchange) {
      otherRequest = bare;
      return bare.wrapped;
    }
    return request;
  }

  ServletResponse peel(ServletResponse response) {
    if (response instanceof ScopedResponse bare && bare.exchange == exchange) {
      otherResponse = bare;
      return bare.wrapped;
    }
    return response;
  }

  /** Returns the application's view of what the container hands back. */
  ServletRequest around(ServletRequest request) {
    if (request == exchange.request) {
      return originalRequest;
    }
    if (isScoped(request) || !(request instanceof HttpServletRequest http)) {
      return request;
    }
    ScopedRequest known = otherRequest;
    if (known == null || known.wrapped != http) {
      known = new ScopedRequest(http, exchange);
      otherRequest = known;
    }
    return known;
  }

  ServletResponse around(ServletResponse response) {
    if (response == exchange.response) {
      return originalResponse;
    }
    if (isScoped(response) || !(response instanceof HttpServletResponse http)) {
      return response;
    }
    ScopedResponse known = otherResponse;
    if (known == null || known.wrapped != http) {
      known = new ScopedResponse(http, exchange);
      otherResponse = known;
    }
    return known;
  }

  ServletInputStream around(ServletInputStream stream) {
    ScopedInputStream known = input;
    if (known == null || !known.wraps(stream)) {
      known = new ScopedInputStream(stream, exchange.work);
      input = known;
    }
    return known;
  }

  ServletOutputStream around(ServletOutputStream stream) {
    ScopedOutputStream known = output;
    if (known == null || !known.wraps(stream)) {
      known = new ScopedOutputStream(stream, exchange);
      output = known;
    }
    return known;
  }

  boolean areOriginal(ServletRequest request, ServletResponse response) {
    return request == originalRequest && response == originalResponse;
  }
}
