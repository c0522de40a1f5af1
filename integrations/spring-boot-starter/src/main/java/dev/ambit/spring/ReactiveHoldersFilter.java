package dev.ambit.spring;

import dev.ambit.Operation;
import io.micrometer.observation.Observation;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.core.PriorityOrdered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Makes a WebFlux request's locale and observation current, which WebFlux keeps only in the
 * exchange and in Reactor's context. The subscribers that are made meanwhile keep them from then
 * on.
 */
final class ReactiveHoldersFilter implements WebFilter, PriorityOrdered {
  /** The key in Reactor's context. Micrometer's constant is in a class that needs another jar. */
  private static final String OBSERVATION = "micrometer.observation";

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    Mono<Void> rest =
        chain
            .filter(exchange)
            .onErrorResume(failure -> ReactiveLastFilter.passOn(exchange, failure));
    return Mono.deferContextual(
        context ->
            Mono.fromDirect(
                subscriber -> {
                  holdLocale(exchange.getLocaleContext());
                  context
                      .<Observation>getOrEmpty(OBSERVATION)
                      .orElse(Observation.NOOP)
                      .scoped(() -> rest.subscribe(subscriber));
                }));
  }

  private static void holdLocale(LocaleContext context) {
    // In the root the value would stay on the event loop's thread.
    if (Operation.getCurrent().isPresent()) {
      LocaleContextHolder.setLocaleContext(DetachedLocale.copyOf(context));
    }
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }
}
