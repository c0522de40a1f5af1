package dev.ambit.web;

import static java.util.Objects.requireNonNull;

import dev.ambit.Scope;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;

/**
 * One async cycle, whose tasks and listeners run in the request's scope. Completing and dispatching
 * happen in the root: the container's task that they cause may go on to serve the next request.
 */
final class ScopedAsyncContext implements AsyncContext {
  final AsyncContext delegate;
  private final Exchange exchange;
  private volatile boolean dispatched;

  ScopedAsyncContext(AsyncContext delegate, Exchange exchange) {
    this.delegate = delegate;
    this.exchange = exchange;
  }

  boolean isDispatched() {
    return dispatched;
  }

  @Override
  public ServletRequest getRequest() {
    return ScopedRequest.wrap(delegate.getRequest(), exchange);
  }

  @Override
  public ServletResponse getResponse() {
    return ScopedResponse.wrap(delegate.getResponse(), exchange);
  }

  @Override
  public boolean hasOriginalRequestAndResponse() {
    return delegate.hasOriginalRequestAndResponse();
  }

  @Override
  public void dispatch() {
    dispatchBy(delegate::dispatch);
  }

  @Override
  public void dispatch(String path) {
    dispatchBy(() -> delegate.dispatch(path));
  }

  @Override
  public void dispatch(ServletContext context, String path) {
    dispatchBy(() -> delegate.dispatch(context, path));
  }

  private void dispatchBy(Runnable call) {
    dispatched = true;
    Scope.getRootScope().run(call);
  }

  @Override
  public void complete() {
    exchange.input.keepBodyIfHeld();
    Scope.getRootScope().run(delegate::complete);
  }

  @Override
  public void start(Runnable task) {
    delegate.start(exchange.scope.bind(task));
  }

  @Override
  public void addListener(AsyncListener listener) {
    delegate.addListener(new Listener(listener, exchange));
  }

  @Override
  public void addListener(
      AsyncListener listener, ServletRequest request, ServletResponse response) {
    delegate.addListener(new Listener(listener, exchange), request, response);
  }

  @Override
  public <T extends AsyncListener> T createListener(Class<T> type) throws ServletException {
    return delegate.createListener(type);
  }

  @Override
  public void setTimeout(long timeout) {
    delegate.setTimeout(timeout);
  }

  @Override
  public long getTimeout() {
    return delegate.getTimeout();
  }

  private static final class Listener implements AsyncListener {
    private final AsyncListener listener;
    private final Exchange exchange;
    private final Callbacks callbacks;

    Listener(AsyncListener listener, Exchange exchange) {
      this.listener = requireNonNull(listener, "listener");
      this.exchange = exchange;
      this.callbacks = new Callbacks(exchange.scope);
    }

    @Override
    public void onStartAsync(AsyncEvent event) throws IOException {
      callbacks.call(() -> listener.onStartAsync(scoped(event)));
    }

    @Override
    public void onTimeout(AsyncEvent event) throws IOException {
      callbacks.call(() -> listener.onTimeout(scoped(event)));
    }

    @Override
    public void onError(AsyncEvent event) throws IOException {
      callbacks.call(() -> listener.onError(scoped(event)));
    }

    @Override
    public void onComplete(AsyncEvent event) throws IOException {
      callbacks.call(() -> listener.onComplete(scoped(event)));
    }

    private AsyncEvent scoped(AsyncEvent event) {
      return new AsyncEvent(
          exchange.viewOf(event.getAsyncContext()),
          event.getSuppliedRequest(),
          event.getSuppliedResponse(),
          event.getThrowable());
    }
  }
}
