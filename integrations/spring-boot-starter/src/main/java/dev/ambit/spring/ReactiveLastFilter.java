package dev.ambit.spring;

import dev.ambit.Scope;
import java.util.function.Consumer;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Keeps the task values that all of a WebFlux request's filters have set, while its handler works.
 *
 * <p>A failure from the handler brings its task values along to the exception handlers. One from a
 * filter that cuts the handler off, as a timeout does, would bring only those of that filter, and
 * so lack the user and whatever the filters after it added to the MDC.
 */
final class ReactiveLastFilter implements WebFilter, Ordered {
  private static final String HANDLERS_VALUES = ReactiveLastFilter.class.getName();

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    Consumer<Runnable> withTheseValues = Scope.getCurrent().bindConsumer(Runnable::run);
    exchange.getAttributes().put(HANDLERS_VALUES, withTheseValues);
    return chain
        .filter(exchange)
        .doOnTerminate(() -> exchange.getAttributes().remove(HANDLERS_VALUES));
  }

  /** Passes on a failure of the whole chain, with the handler's task values if it was cut off. */
  static Mono<Void> passOn(ServerWebExchange exchange, Throwable failure) {
    Consumer<Runnable> signal = exchange.getAttributeOrDefault(HANDLERS_VALUES, Runnable::run);
    return Mono.create(sink -> signal.accept(() -> sink.error(failure)));
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }
}
