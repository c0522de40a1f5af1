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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An async context whose tasks and listeners run in the request's scope. Completing and dispatching
 * happen in the root: the container's task that they cause may go on to serve the next request.
 *
 * <p>The exchange must hear of each event after the application has, so whichever listener was
 * added last passes the events on.
 */
final class ScopedAsyncContext implements AsyncContext {
  final AsyncContext delegate;
  private final Exchange exchange;
  private volatile @Nullable Listener last;
  private volatile boolean hasListeners;

  ScopedAsyncContext(AsyncContext delegate, Exchange exchange) {
    this.delegate = delegate;
    this.exchange = exchange;
  }

  /** Listens after all listeners so far, even those that were added to the container's context. */
  void listenLast() {
    try {
      add(null, delegate::addListener);
    } catch (IllegalStateException over) {
      // An earlier listener, or the container's own watch, ends the exchange.
    }
  }

  @Override
  public void addListener(AsyncListener listener) {
    add(new Application(listener, exchange.work.caller()), delegate::addListener);
  }

  @Override
  public void addListener(
      AsyncListener listener, ServletRequest request, ServletResponse response) {
    add(
        new Application(listener, exchange.work.caller()),
        scoped -> delegate.addListener(scoped, request, response));
  }

  private void add(@Nullable Application application, Consumer<AsyncListener> registration) {
    Listener listener = new Listener(application);
    registration.accept(listener);
    last = listener;
    if (application != null) {
      hasListeners = true;
    }
  }

  /** Whether the application has ever added a listener. */
  boolean hasListeners() {
    return hasListeners;
  }

  @Override
  public ServletRequest getRequest() {
    return exchange.wrappers.around(delegate.getRequest());
  }

  @Override
  public ServletResponse getResponse() {
    return exchange.wrappers.around(delegate.getResponse());
  }

  @Override
  public boolean hasOriginalRequestAndResponse() {
    return delegate.hasOriginalRequestAndResponse()
        || (exchange.container.startsAsyncWithWrappers()
            && exchange.wrappers.areOriginal(getRequest(), getResponse()));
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
    exchange.dispatchRequested();
    Scope.getRootScope().run(call);
  }

  @Override
  public void complete() {
    exchange.input.form.giveUpBody();
    exchange.cycleSettled();
    Scope.getRootScope().run(delegate::complete);
  }

  @Override
  public void start(Runnable task) {
    if (exchange.container.dropsLateTasks()) {
      delegate.start(exchange.work.scope.bind(task));
    } else {
      exchange.work.submit(task, delegate::start);
    }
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

  private record Application(AsyncListener listener, RequestOperation.Caller caller) {
    Application {
      requireNonNull(listener, "listener");
    }
  }

  private interface Notification {
    void send(AsyncListener listener, AsyncEvent event) throws Exception;
  }

  private final class Listener implements AsyncListener {
    private final @Nullable Application application;

    Listener(@Nullable Application application) {
      this.application = application;
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
      pass(
          AsyncListener::onStartAsync,
          event,
          () -> {
            if (!exchange.isDispatching()) {
              // The filter is not mapped to this dispatch, so nothing else hears of the new cycle.
              exchange.cycleBegan(event.getAsyncContext());
            }
          });
      if (last == this && !exchange.isLatest(ScopedAsyncContext.this)) {
        exchange.earlierListenersCaughtUp();
      }
    }

    @Override
    public void onTimeout(AsyncEvent event) {
      pass(AsyncListener::onTimeout, event, exchange::timedOut);
    }

    @Override
    public void onError(AsyncEvent event) {
      pass(
          AsyncListener::onError,
          event,
          () -> {
            exchange.cycleSettled();
            exchange.failed(event.getThrowable());
            // If the dispatch that started async mode throws, Tomcat 10 never calls onComplete.
            exchange.tellWatchers();
          });
    }

    @Override
    public void onComplete(AsyncEvent event) {
      pass(AsyncListener::onComplete, event, exchange::cycleCompleted);
    }

    private void pass(Notification notification, AsyncEvent event, Runnable ifLast) {
      boolean isLast = last == this && exchange.isLatest(ScopedAsyncContext.this);
      try {
        if (application != null) {
          AsyncListener listener = application.listener;
          application.caller.call(() -> notification.send(listener, scoped(event)));
        }
      } finally {
        if (isLast) {
          ifLast.run();
        }
      }
    }

    private AsyncEvent scoped(AsyncEvent event) {
      AsyncContext context = event.getAsyncContext();
      return new AsyncEvent(
          context == delegate ? ScopedAsyncContext.this : exchange.viewOf(context),
          exchange.wrappers.around(event.getSuppliedRequest()),
          exchange.wrappers.around(event.getSuppliedResponse()),
          event.getThrowable());
    }
  }
}
