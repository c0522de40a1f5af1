package dev.ambit.spring;

import dev.ambit.Operation;
import dev.ambit.Scope;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;

/**
 * Runs each WebFlux request as an operation, around all filters and exception handlers. It is
 * closed when the response is complete or the client goes away.
 */
final class ReactiveRequests implements HttpHandlerDecoratorFactory, Ordered {
  @Override
  public HttpHandler apply(HttpHandler handler) {
    return (request, response) -> new Handling(handler, request, response);
  }

  /** The last decorator is the outermost. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  /** Subscribes inside the operation; the agent keeps each subscriber in that scope from there. */
  private static final class Handling extends Mono<Void> {
    private final HttpHandler handler;
    private final ServerHttpRequest request;
    private final ServerHttpResponse response;

    Handling(HttpHandler handler, ServerHttpRequest request, ServerHttpResponse response) {
      this.handler = handler;
      this.request = request;
      this.response = response;
    }

    @Override
    public void subscribe(CoreSubscriber<? super Void> server) {
      // Path parameters can hold a session's id.
      String path = request.getPath().value().replaceAll(";[^/]*", "");
      Operation operation =
          Scope.getRootScope().call(() -> Operation.start(request.getMethod() + " " + path));
      operation
          .scope()
          .run(
              () -> {
                OperationBeans.shareWithNestedOperations();
                Mono.defer(() -> handler.handle(request, response))
                    .doFinally(signal -> operation.close())
                    .subscribe(server);
              });
    }
  }
}
