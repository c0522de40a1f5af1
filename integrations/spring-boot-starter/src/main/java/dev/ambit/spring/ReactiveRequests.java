package dev.ambit.spring;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.web.RequestOperation;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/**
 * Runs each WebFlux request as an operation, around all filters and exception handlers. It is
 * closed when the response is complete or the client goes away.
 */
final class ReactiveRequests implements HttpHandlerDecoratorFactory, Ordered {
  private final boolean abortsAbandoned;

  ReactiveRequests(boolean abortsAbandoned) {
    this.abortsAbandoned = abortsAbandoned;
  }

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
  private final class Handling extends Mono<Void> {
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
      String name = RequestOperation.nameOf(request.getMethod().name(), request.getPath().value());
      Operation operation = Scope.getRootScope().call(() -> Operation.start(name));
      operation
          .scope()
          .run(
              () -> {
                OperationBeans.shareWithNestedOperations();
                Mono.defer(() -> handler.handle(request, response))
                    .doFinally(signal -> finish(operation, signal))
                    .subscribe(server);
              });
    }

    private void finish(Operation operation, SignalType signal) {
      try (operation) {
        if (abortsAbandoned && signal == SignalType.CANCEL && !mayHaveItsAnswer()) {
          operation.abort();
        }
      }
    }

    /** A client that knows the body's length can leave before the server has seen its end. */
    private boolean mayHaveItsAnswer() {
      return response.isCommitted() && response.getHeaders().getContentLength() >= 0;
    }
  }
}
