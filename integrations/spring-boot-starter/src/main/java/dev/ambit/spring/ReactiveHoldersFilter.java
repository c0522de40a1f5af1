package dev.ambit.spring;

import static java.util.Objects.requireNonNull;

import dev.ambit.Operation;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.core.PriorityOrdered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;

/**
 * Makes a WebFlux request's locale and observation current, which WebFlux keeps only in the
 * exchange and in Reactor's context. The subscribers that are made meanwhile keep them from then
 * on.
 */
final class ReactiveHoldersFilter implements WebFilter, PriorityOrdered {
  /** The key in Reactor's context. Micrometer's constant is in a class that needs another jar. */
  private static final String OBSERVATION = "micrometer.observation";

  /** Every registry gives the same current observation. */
  private static final ObservationRegistry OBSERVATIONS = ObservationRegistry.create();

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    Mono<Void> rest =
        chain
            .filter(exchange)
            .onErrorResume(failure -> ReactiveLastFilter.passOn(exchange, failure));
    return new Mono<>() {
      @Override
      public void subscribe(CoreSubscriber<? super Void> subscriber) {
        holdLocale(exchange.getLocaleContext());
        Observation observation =
            requireNonNull(subscriber.currentContext().getOrDefault(OBSERVATION, Observation.NOOP));
        if (observation.isNoop() && !isObserving()) {
          rest.subscribe(subscriber);
        } else {
          observation.scoped(() -> rest.subscribe(subscriber));
        }
      }
    };
  }

  private static boolean isObserving() {
    return OBSERVATIONS.getCurrentObservationScope() != null;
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
