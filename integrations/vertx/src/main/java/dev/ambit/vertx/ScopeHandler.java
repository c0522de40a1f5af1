package dev.ambit.vertx;

import dev.ambit.Operation;
import dev.ambit.web.RequestInput;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.PlatformHandler;

/**
 * Runs each request in an {@link Operation} of its own, and fills its {@link RequestInput}. Make it
 * the first handler of the router's first route.
 *
 * <p>The operation is started from the root, and is named after the method and the path, without
 * the query or path parameters. It is closed when the response ends or the connection closes, after
 * the context's end handlers. Background work then holds it until it is done.
 *
 * <p>With the agent, the scope follows the request through {@code BodyHandler} and any other
 * handler that goes on later. Without it, add this handler again after each of those: meeting it a
 * second time enters the same operation, with the task values that the earlier handlers left.
 *
 * <p>The handler changes no response, reads no body and puts nothing in the context's data. An
 * instance is immutable, and any number of routers may share it.
 */
public final class ScopeHandler implements PlatformHandler {
  private final boolean abortsAbandoned;

  private ScopeHandler(boolean abortsAbandoned) {
    this.abortsAbandoned = abortsAbandoned;
  }

  /** Returns a handler for which a timeout, or a client that goes away, cancels nothing. */
  public static ScopeHandler create() {
    return new ScopeHandler(false);
  }

  /**
   * Returns a handler that {@linkplain Operation#abort() aborts} the operation if the connection
   * closes before the response has ended, or if the request times out. It has timed out if it is
   * failed with 408, 503 or 504 and no exception, as {@code TimeoutHandler} does.
   */
  public static ScopeHandler abortingAbandoned() {
    return new ScopeHandler(true);
  }

  @Override
  public void handle(RoutingContext context) {
    RoutedRequest.proceed(context, abortsAbandoned);
  }
}
