package dev.ambit.web;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;

/**
 * Tells a framework when a container's request stops being its client's, so that other threads can
 * be kept away from it. Safe for any thread.
 *
 * <p>An {@code AsyncListener} cannot do that. Jetty treats an exception differently as soon as
 * there is one, and Tomcat can recycle a request whose upload was reset without calling it.
 */
public final class RequestWatch {
  private final Exchange exchange;

  private RequestWatch(Exchange exchange) {
    this.exchange = exchange;
  }

  /**
   * Watches a request during one of its dispatches behind {@link ScopeFilter}.
   *
   * @param action runs on any thread, after the application's listeners, when an async cycle fails
   *     or completes and when the request is over. So it can run several times. It must not throw.
   *     If the container drops the request, it runs only after the recycling.
   * @throws IllegalStateException if the filter has not seen the request, or that is over
   */
  public static RequestWatch start(HttpServletRequest request, Runnable action) {
    requireNonNull(action, "action");
    Exchange exchange = Exchange.of(request);
    if (exchange == null) {
      throw new IllegalStateException(
          "Only a request in progress can be watched. Call this in a dispatch behind ScopeFilter.");
    }
    exchange.addWatcher(action);
    return new RequestWatch(exchange);
  }

  /**
   * Returns whether the container has recycled an async request. Ask after reading from it too, and
   * discard what was read if so. Does not block.
   */
  public boolean isRecycled() {
    return !exchange.hasItsRequest();
  }
}
