package dev.ambit.spring;

import dev.ambit.Operation;
import java.util.Optional;
import org.springframework.core.Ordered;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Puts a WebFlux request's user in {@link SecurityContextHolder}, for code that is not reactive.
 */
final class ReactiveSecurityFilter implements WebFilter, Ordered {
  private static final int SECURITY_CHAIN_ORDER = -100;

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    return ReactiveSecurityContextHolder.getContext()
        .singleOptional()
        .flatMap(
            context -> {
              hold(context);
              return chain.filter(exchange);
            });
  }

  private static void hold(Optional<SecurityContext> context) {
    // In the root, or with a strategy of the application's, it would stay on the event loop's
    // thread.
    if (context.isPresent()
        && Operation.getCurrent().isPresent()
        && TaskSecurityContexts.isInUse()) {
      SecurityContextHolder.getContext().setAuthentication(context.get().getAuthentication());
    }
  }

  @Override
  public int getOrder() {
    return SECURITY_CHAIN_ORDER + 1;
  }
}
