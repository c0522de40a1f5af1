package dev.ambit.spring;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.core.Ordered;

/** Gives {@link RouteUsage} each servlet request, just inside its operation. */
final class RouteUsageFilter implements Filter, Ordered {
  private static final String ROUTE =
      "org.springframework.web.servlet.HandlerMapping.bestMatchingPattern";

  private final RouteUsage usage;

  RouteUsageFilter(RouteUsage usage) {
    this.usage = usage;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    try {
      chain.doFilter(request, response);
    } finally {
      if (request instanceof HttpServletRequest http
          && request.getDispatcherType() == DispatcherType.REQUEST) {
        Object route = request.getAttribute(ROUTE);
        usage.recordAtEnd(http.getMethod(), () -> route);
      }
    }
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE + 1;
  }
}
