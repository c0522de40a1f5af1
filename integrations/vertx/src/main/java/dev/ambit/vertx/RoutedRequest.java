package dev.ambit.vertx;

import dev.ambit.web.RequestInput;
import dev.ambit.web.RequestOperation;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Works out when a routed request is over, and finishes its {@link RequestOperation} then.
 *
 * <p>The context's end handlers run newest first, so this one is the last. But they depend on the
 * response's own end and close handlers, which an application may replace, and an upgrade to a
 * WebSocket calls none. So the response is also watched.
 *
 * <p>A reroute finds the request in a table. The context's data would show in templates.
 */
final class RoutedRequest {
  private static final Map<HttpServerRequest, RoutedRequest> OPEN = new ConcurrentHashMap<>();
  private static final Set<Integer> TIMEOUTS = Set.of(408, 503, 504);

  private final RoutingContext context;
  private final RequestOperation work;
  private final boolean abortsAbandoned;

  private RoutedRequest(RoutingContext context, boolean abortsAbandoned) {
    this.context = context;
    this.abortsAbandoned = abortsAbandoned;
    HttpServerRequest request = context.request();
    String path = String.valueOf(request.path());
    work = RequestOperation.start(RequestOperation.nameOf(request.method().name(), path));
  }

  /** Runs the next handlers in the request's operation, which is started if need be. */
  static void proceed(RoutingContext context, boolean abortsAbandoned) {
    RoutedRequest known = OPEN.get(context.request());
    if (known != null) {
      known.work.run(context::next);
    } else {
      RoutedRequest begun = new RoutedRequest(context, abortsAbandoned);
      begun.work.run(begun::start);
    }
  }

  private void start() {
    OPEN.put(context.request(), this);
    work.finishWhen(this::isOver);
    if (!hasEndedOrClosed()) {
      context.addEndHandler(
          outcome -> {
            settle(outcome.failed());
            work.finish();
          });
    }
    RequestInput.setCurrent(RoutedInput.of(context, work.operation()));
    context.next();
  }

  private boolean hasEndedOrClosed() {
    HttpServerResponse response = context.response();
    return response.ended() || response.closed();
  }

  private boolean isOver() {
    boolean over = hasEndedOrClosed();
    if (over) {
      settle(true);
    }
    return over;
  }

  private void settle(boolean mayHaveLostItsClient) {
    OPEN.remove(context.request(), this);
    if (abortsAbandoned
        && ((mayHaveLostItsClient && !context.response().ended()) || hasTimedOut())) {
      work.abandon();
    }
  }

  private boolean hasTimedOut() {
    return context.failure() == null && TIMEOUTS.contains(context.statusCode());
  }
}
