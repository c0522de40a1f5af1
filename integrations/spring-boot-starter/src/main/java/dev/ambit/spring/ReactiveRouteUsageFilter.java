package dev.ambit.spring;

import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Gives {@link RouteUsage} each WebFlux request. */
final class ReactiveRouteUsageFilter implements WebFilter, Ordered {
  private static final String ROUTE =
      "org.springframework.web.reactive.HandlerMapping.bestMatchingPattern";

  private final RouteUsage usage;

  ReactiveRouteUsageFilter(RouteUsage usage) {
    this.usage = usage;
  }

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    usage.recordAtEnd(exchange.getRequest().getMethod().name(), () -> exchange.getAttribute(ROUTE));
    return chain.filter(exchange);
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }
}
