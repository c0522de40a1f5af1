package dev.ambit.web;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ambit.Operation;
import dev.ambit.Scope;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One request's operation, from its first dispatch until its response is complete.
 *
 * <p>It lives in a request attribute, so that later dispatches find it. Only the dispatches that
 * the container makes, one at a time, decide anything; a forward or an include just enters the
 * scope. When such a dispatch returns there are three cases. If async mode was ever started, the
 * end is {@code onComplete}; this listener is added last in each cycle, so the application's run
 * before it. If the dispatch failed, an error page may follow, and {@link Container} finds out.
 * Otherwise the response is complete.
 *
 * <p>The input is detached wherever the container could next recycle the request, and attached
 * again if another dispatch comes after all.
 */
final class Exchange implements AsyncListener {
  /** Differs between copies of this class, which meet in a dispatch to another application. */
  private static final String ATTRIBUTE =
      Exchange.class.getName() + "@" + System.identityHashCode(Exchange.class);

  private static final long GRACE_SECONDS = 2;

  final Scope scope;
  final ServletInput input;

  private final Container container;
  private final Operation operation;

  // The container orders its own calls; these are volatile for the application's threads.
  private volatile boolean dispatching;
  private volatile boolean closed;
  private volatile boolean completed;

  /** Whether {@code sendError} was called, and no error page has begun since. */
  private volatile boolean errorPageDue;

  /** The latest async cycle; null if there was none. */
  private volatile @Nullable ScopedAsyncContext cycle;

  /** Completes when the container has been silent for too long; cancelled if it speaks. */
  private volatile @Nullable CompletableFuture<Boolean> grace;

  private Exchange(Container container, HttpServletRequest original) {
    this.container = container;
    String name = original.getMethod() + " " + withoutPathParameters(original.getRequestURI());
    operation = Scope.getRootScope().call(() -> Operation.start(name));
    scope = operation.scope();
    input = new ServletInput(original, operation);
    scope.run(() -> RequestInput.setCurrent(input.view()));
  }

  /** Path parameters can hold a session's id. */
  private static String withoutPathParameters(String path) {
    return path.indexOf(';') < 0 ? path : path.replaceAll(";[^/]*", "");
  }

  static @Nullable Exchange of(ServletRequest request) {
    return (Exchange) request.getAttribute(ATTRIBUTE);
  }

  /** Runs a filter chain in its request's operation, which is started if need be. */
  static void dispatch(
      Container container,
      HttpServletRequest request,
      HttpServletResponse response,
      FilterChain chain)
      throws IOException, ServletException {
    Exchange exchange = of(request);
    DispatcherType type = request.getDispatcherType();
    boolean nested = type == DispatcherType.FORWARD || type == DispatcherType.INCLUDE;
    if (exchange == null || exchange.closed) {
      exchange = new Exchange(container, unwrap(request));
      request.setAttribute(ATTRIBUTE, exchange);
    } else if (nested || exchange.dispatching) {
      exchange.runInScope(request, response, chain);
      return;
    }
    exchange.runOutermost(request, response, chain);
  }

  /** Returns the container's own request, which no dispatch has altered. */
  private static HttpServletRequest unwrap(HttpServletRequest request) {
    HttpServletRequest inner = request;
    while (inner instanceof ServletRequestWrapper wrapper
        && wrapper.getRequest() instanceof HttpServletRequest next) {
      inner = next;
    }
    return inner;
  }

  private void runOutermost(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest original = unwrap(request);
    boolean errorPage = request.getDispatcherType() == DispatcherType.ERROR;
    ScopedAsyncContext cycleBefore = cycle;
    errorPageDue = false;
    cancelGrace();
    input.attach(original);
    dispatching = true;
    boolean failed = true;
    try {
      runInScope(request, response, chain);
      failed = response.getStatus() >= HttpServletResponse.SC_BAD_REQUEST;
    } catch (IOException | ServletException | RuntimeException failure) {
      if (!input.answerIfRefused(failure, response)) {
        throw failure;
      }
    } finally {
      dispatching = false;
      if (cycle == null && original.isAsyncStarted()) {
        beginCycle(original.getAsyncContext());
      }
      ScopedAsyncContext latest = cycle;
      if (latest != null && latest != cycleBefore) {
        latest.delegate.addListener(this);
      } else {
        afterLastDispatch(original, failed && !errorPage);
      }
    }
  }

  private void afterLastDispatch(HttpServletRequest original, boolean errorPageMayFollow) {
    input.keepBodyIfHeld();
    if (isAsync() && !completed) {
      return;
    }
    input.detach();
    if (errorPageMayFollow) {
      container.closeAfterErrorHandling(this, original);
    } else {
      close();
    }
  }

  private void runInScope(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    try {
      scope.call(
          () -> {
            chain.doFilter(ScopedRequest.wrap(request, this), ScopedResponse.wrap(response, this));
            return true;
          });
    } catch (IOException | ServletException | RuntimeException declared) {
      throw declared;
    } catch (Exception undeclared) {
      throw new ServletException(undeclared);
    }
  }

  /** Notes that the application has started async mode, and returns the context to give it. */
  ScopedAsyncContext beginCycle(AsyncContext context) {
    ScopedAsyncContext begun = new ScopedAsyncContext(context, this);
    cycle = begun;
    return begun;
  }

  /** Returns the application's view of the container's context. */
  AsyncContext viewOf(AsyncContext context) {
    ScopedAsyncContext latest = cycle;
    return latest != null && latest.delegate.equals(context)
        ? latest
        : new ScopedAsyncContext(context, this);
  }

  boolean isAsync() {
    return cycle != null;
  }

  void errorSent() {
    errorPageDue = true;
  }

  void close() {
    closed = true;
    cancelGrace();
    operation.close();
  }

  /** Closes in a moment, unless the container dispatches or completes the request before that. */
  void closeAfterGrace() {
    cancelGrace();
    CompletableFuture<Boolean> silence = new CompletableFuture<>();
    grace = silence;
    try (Scope.Entry root = Scope.getRootScope().enter()) {
      Future<?> unused =
          silence.completeOnTimeout(true, GRACE_SECONDS, SECONDS).thenRunAsync(this::close);
    }
  }

  private void cancelGrace() {
    CompletableFuture<Boolean> silence = grace;
    if (silence != null) {
      silence.cancel(false);
    }
  }

  private boolean isDispatchDue() {
    ScopedAsyncContext latest = cycle;
    return latest != null && latest.isDispatched();
  }

  @Override
  public void onStartAsync(AsyncEvent event) {
    if (!dispatching) {
      // The filter is not mapped to this dispatch, so nothing else will listen to the new cycle.
      event.getAsyncContext().addListener(this);
    }
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    if (!isDispatchDue()) {
      input.keepBodyIfHeld();
    }
  }

  @Override
  public void onError(AsyncEvent event) {
    onTimeout(event);
    // If the dispatch that started async mode throws, Tomcat 10 never calls onComplete.
    if (container != Container.JETTY && !isDispatchDue()) {
      input.detach();
      closeAfterGrace();
    }
  }

  @Override
  public void onComplete(AsyncEvent event) {
    completed = true;
    HttpServletRequest original = input.detach();
    if (errorPageDue && original != null) {
      container.closeAfterErrorHandling(this, original);
    } else {
      close();
    }
  }
}
