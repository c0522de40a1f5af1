package dev.ambit.web;

import dev.ambit.Operation;
import dev.ambit.Scope;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out when a servlet request is over, and finishes its {@link RequestOperation} then.
 *
 * <p>Only the dispatches that the container makes, one at a time, decide anything; a forward or an
 * include just enters the scope. When such a dispatch returns there are three cases. If async mode
 * was ever started, the end is the last listener's {@code onComplete}. If the dispatch failed, an
 * error page may follow. Otherwise the response is complete. In the first two cases the exchange
 * <em>waits</em>, and since containers do drop requests without a word, {@link Container} has a
 * second way to end the wait.
 *
 * <p>Later dispatches find the exchange in a table, under the container's own request. A request
 * attribute would be heard by the application's attribute listeners. A container may reuse that
 * object, so an exchange that waits also notes the request's id.
 */
final class Exchange {
  private static final Map<ServletRequest, Exchange> OPEN = new ConcurrentHashMap<>();

  final Container container;
  final RequestOperation work;
  final ServletInput input;
  final Wrappers wrappers;

  /** Null unless the request is to be aborted when nobody is left to answer. */
  private final @Nullable Abandonment abandonment;

  /** The container's own objects, under all wrappers. */
  final HttpServletRequest request;

  final HttpServletResponse response;

  // The container orders its own calls; these are volatile for the application's threads.
  private volatile boolean dispatching;
  private volatile DispatcherType latestDispatch = DispatcherType.REQUEST;
  private volatile boolean waited;
  private volatile boolean endIsAnnounced;
  private volatile @Nullable String requestId;
  private volatile Cycle cycle = Cycle.NONE;
  private volatile @Nullable ScopedAsyncContext async;

  /** Whether listeners have yet to hear of the latest cycle, which may even complete first. */
  private volatile boolean listenersLag;

  private volatile boolean dispatchOwed;
  private volatile boolean everThrew;

  // What may bring an error page. Both are cleared when one has run.
  private volatile boolean errorSent;
  private volatile @Nullable Throwable thrown;

  private volatile @Nullable Detour detour;

  /** The actions of each {@link RequestWatch}. Replaced under this object's lock. */
  private volatile List<Runnable> watchers = List.of();

  /** How far the latest async cycle has come. */
  private enum Cycle {
    NONE,
    /** The application is to complete or dispatch it. */
    OPEN,
    DISPATCH_DUE,
    /** Only the container has anything left to do. */
    SETTLED,
    COMPLETED
  }

  /** A thread's stay in the root, on its way from a dispatcher to the filter. */
  private record Detour(Thread thread, Scope.Entry root) {}

  private Exchange(
      Container container,
      boolean abortsAbandoned,
      HttpServletRequest request,
      HttpServletResponse response) {
    this.container = container;
    this.request = request;
    this.response = response;
    String name = RequestOperation.nameOf(request.getMethod(), request.getRequestURI());
    wrappers = new Wrappers(this);
    abandonment = abortsAbandoned ? new Abandonment(this) : null;
    work = new RequestOperation(name, this::letGo);
    try {
      input = new ServletInput(container, request, work.operation);
    } catch (RuntimeException | Error failure) {
      work.operation.close();
      throw failure;
    }
  }

  /** Runs a filter chain in its request's operation, which is started if need be. */
  static void dispatch(
      Container container,
      boolean abortsAbandoned,
      HttpServletRequest request,
      HttpServletResponse response,
      FilterChain chain)
      throws IOException, ServletException {
    DispatcherType type = request.getDispatcherType();
    boolean nested = type == DispatcherType.FORWARD || type == DispatcherType.INCLUDE;
    HttpServletRequest original = Wrappers.innermost(request);
    Exchange known = OPEN.get(original);
    if (known != null
        && !known.dispatching
        && (type == DispatcherType.REQUEST || !known.hasItsRequest())) {
      known.work.finish();
      known = null;
    }
    if (known == null && nested && isInAnOpenExchange()) {
      // Jetty makes a new request for a dispatch to another context.
      chain.doFilter(request, response);
    } else if (known == null) {
      Exchange begun =
          new Exchange(container, abortsAbandoned, original, Wrappers.innermost(response));
      OPEN.put(original, begun);
      if (begun.abandonment != null) {
        begun.abandonment.startWatching();
      }
      begun.runOutermost(request, response, chain, true);
    } else if (nested || known.dispatching) {
      known.endDetour();
      known.runNested(request, response, chain, type == DispatcherType.FORWARD);
    } else {
      known.runOutermost(request, response, chain, false);
    }
  }

  static @Nullable Exchange of(HttpServletRequest request) {
    return OPEN.get(Wrappers.innermost(request));
  }

  void addWatcher(Runnable action) {
    synchronized (this) {
      watchers = Stream.concat(watchers.stream(), Stream.of(action)).toList();
    }
    if (work.isFinished()) {
      action.run();
    }
  }

  /** Says that the container may now recycle the request. */
  void tellWatchers() {
    watchers.forEach(Runnable::run);
  }

  private static boolean isInAnOpenExchange() {
    Operation current = Operation.getCurrent().orElse(null);
    return current != null
        && OPEN.values().stream().anyMatch(open -> open.work.operation == current);
  }

  /** Takes a container's word that no error page follows a request's dispatches. */
  static void dispatchesEnded(ServletRequest original) {
    Exchange exchange = OPEN.get(original);
    if (exchange != null && exchange.cycle == Cycle.NONE) {
      exchange.work.finish();
    }
  }

  private void runNested(
      ServletRequest request, ServletResponse response, FilterChain chain, boolean forward) {
    ServletRequest scopedRequest = wrappers.forDispatch(request);
    ServletResponse scopedResponse = wrappers.forDispatch(response);
    work.call(() -> chain.doFilter(scopedRequest, scopedResponse));
    if (forward && response instanceof ScopedResponse bare && !request.isAsyncStarted()) {
      bare.forwardReturned();
    }
  }

  private void runOutermost(
      HttpServletRequest outerRequest,
      HttpServletResponse outerResponse,
      FilterChain chain,
      boolean first)
      throws IOException, ServletException {
    boolean completedBefore = cycle == Cycle.COMPLETED;
    latestDispatch = outerRequest.getDispatcherType();
    dispatching = true;
    if (latestDispatch == DispatcherType.ASYNC) {
      dispatchOwed = false;
    }
    try {
      if (cycle == Cycle.DISPATCH_DUE) {
        cycle = Cycle.SETTLED;
      }
      input.form.attach(request, this::hasItsBody);
      ServletRequest scopedRequest = wrappers.forDispatch(outerRequest);
      ServletResponse scopedResponse = wrappers.forDispatch(outerResponse);
      work.call(
          () -> {
            if (first) {
              RequestInput.setCurrent(input.view);
            }
            if (abandonment == null) {
              chain.doFilter(scopedRequest, scopedResponse);
            } else {
              work.runInterruptibly(() -> chain.doFilter(scopedRequest, scopedResponse));
            }
          });
    } catch (Throwable failure) {
      thrown = failure;
      everThrew = true;
      if (!input.answerIfRefused(failure, (HttpServletResponse) wrappers.around(outerResponse))) {
        throw failure;
      }
      thrown = null;
    } finally {
      boolean waiting = false;
      try {
        waiting = waitIfMoreMayCome();
      } finally {
        dispatching = false;
        if (!waiting) {
          work.finish();
        } else if (cycle == Cycle.COMPLETED && !completedBefore) {
          // Another thread may have completed it just now, and left the rest to this one.
          cycleCompleted();
        }
      }
    }
  }

  private boolean waitIfMoreMayCome() {
    boolean errorPage = latestDispatch == DispatcherType.ERROR;
    if (errorPage) {
      errorSent = false;
      thrown = null;
    }
    if (cycle == Cycle.NONE && request.isAsyncStarted()) {
      // The application went round the wrapper.
      cycleBegan(request.getAsyncContext());
    }
    ScopedAsyncContext context = async;
    if (context != null
        && cycle == Cycle.COMPLETED
        && (context.hasListeners() || owesLateCalls())) {
      // After an error page that came late, Tomcat and Undertow may call the listeners again.
      input.detach();
      return true;
    }
    if (context != null && cycle != Cycle.COMPLETED) {
      if (cycle == Cycle.SETTLED) {
        input.detach();
      }
      listenTo(context);
      return true;
    }
    return !errorPage && (hasFailed() || showsAnError()) && waitForErrorPage();
  }

  private boolean hasFailed() {
    return errorSent || thrown != null;
  }

  /** The container can raise an error of its own, which passes no wrapper. */
  private boolean showsAnError() {
    return response.getStatus() >= HttpServletResponse.SC_BAD_REQUEST
        || (async != null && request.getAttribute(RequestDispatcher.ERROR_EXCEPTION) != null);
  }

  private boolean waitForErrorPage() {
    if (!container.mayShowErrorPage(this, thrown)) {
      return false;
    }
    input.detach();
    beginWaiting();
    return true;
  }

  private void beginWaiting() {
    if (!waited) {
      waited = true;
      input.keepHead();
      requestId = container.idOf(request);
      endIsAnnounced = container.announceEnd(request, work::finish);
      if (!endIsAnnounced) {
        work.finishWhen(() -> !dispatching && container.hasDropped(this));
      }
    }
  }

  /** Whether the container's object still stands for this request. */
  boolean hasItsRequest() {
    String id = requestId;
    try {
      return id == null || Objects.equals(id, container.idOf(request));
    } catch (RuntimeException recycled) {
      return false;
    }
  }

  private boolean hasItsBody() {
    boolean inTime = dispatching && latestDispatch != DispatcherType.ERROR;
    return hasItsRequest() && (inTime || !container.discardsBody(request));
  }

  /** Whether the application has done its part, and the container has long been silent. */
  boolean seemsForgotten() {
    Cycle latest = cycle;
    return latest != Cycle.OPEN && latest != Cycle.DISPATCH_DUE && work.hasLongBeenQuiet();
  }

  /** Whether only the application can end the cycle, and has long been silent. */
  boolean waitsWithoutTimeout() {
    ScopedAsyncContext context = async;
    return cycle == Cycle.OPEN
        && work.hasLongBeenQuiet()
        && context != null
        && context.getTimeout() <= 0;
  }

  boolean isOwedACall() {
    return cycle != Cycle.COMPLETED || hasFailed();
  }

  private void letGo() {
    OPEN.remove(request, this);
    tellWatchers();
    if (abandonment != null) {
      abandonment.stopWatching();
    }
    input.detach();
  }

  /**
   * Runs a dispatcher. The container may first initialise a lazy servlet, which is everyone's, so
   * the thread is in the root until the dispatch reaches the filter.
   */
  void throughTheRoot(Dispatch dispatch) throws IOException, ServletException {
    try (Scope.Entry root = Scope.getRootScope().enter()) {
      detour = new Detour(Thread.currentThread(), root);
      dispatch.run();
    } finally {
      detour = null;
    }
  }

  interface Dispatch {
    void run() throws IOException, ServletException;
  }

  private void endDetour() {
    Detour current = detour;
    if (current != null && current.thread == Thread.currentThread()) {
      detour = null;
      // Unlike entering the scope anew, this lets caller and target share their task values.
      current.root.close();
    }
  }

  /** Returns the application's view of one of the container's contexts. */
  ScopedAsyncContext viewOf(AsyncContext context) {
    ScopedAsyncContext latest = async;
    return latest != null && latest.delegate == context
        ? latest
        : new ScopedAsyncContext(context, this);
  }

  boolean isLatest(ScopedAsyncContext context) {
    return async == context;
  }

  boolean isDispatching() {
    return dispatching;
  }

  ScopedAsyncContext cycleBegan(AsyncContext context) {
    ScopedAsyncContext view = viewOf(context);
    ScopedAsyncContext before = async;
    if (before != null && before != view && before.hasListeners()) {
      listenersLag = true;
    }
    async = view;
    cycle = Cycle.OPEN;
    beginWaiting();
    listenTo(view);
    return view;
  }

  private void listenTo(ScopedAsyncContext context) {
    if (!endIsAnnounced || abandonment != null) {
      context.listenLast();
    }
  }

  void dispatchRequested() {
    dispatchOwed = true;
    if (cycle != Cycle.COMPLETED) {
      cycle = Cycle.DISPATCH_DUE;
    }
  }

  /** The container is about to end the cycle, unless a dispatch is due. */
  void cycleSettled() {
    if (cycle == Cycle.OPEN) {
      cycle = Cycle.SETTLED;
      input.form.bodyIsLost();
    }
  }

  void timedOut() {
    cycleSettled();
    if (abandonment != null) {
      abandonment.abort();
    }
  }

  /** Hears of a failure that the container reports, or that its stream throws. */
  void failed(@Nullable Throwable failure) {
    if (abandonment != null) {
      abandonment.failed(failure);
    }
  }

  void cycleCompleted() {
    // Right after an async dispatch, Tomcat completes first and only then deals with an error.
    boolean early = cycle != Cycle.COMPLETED && latestDispatch == DispatcherType.ASYNC;
    cycle = Cycle.COMPLETED;
    tellWatchers();
    if (dispatching || endIsAnnounced) {
      return;
    }
    if ((hasFailed() || (early && showsAnError())) && waitForErrorPage()) {
      return;
    }
    // Undertow calls onError after onComplete if a dispatch completes and then throws.
    ScopedAsyncContext context = async;
    if (owesLateCalls() || (thrown != null && context != null && context.hasListeners())) {
      input.detach();
    } else {
      work.finish();
    }
  }

  /** Undertow makes these calls even after the request has timed out or completed. */
  private boolean owesLateCalls() {
    return listenersLag || dispatchOwed;
  }

  void earlierListenersCaughtUp() {
    // After an exception, Undertow can still complete the earlier cycle at any time.
    listenersLag = everThrew;
  }

  void errorSent() {
    errorSent = true;
  }

  boolean wasErrorSent() {
    return errorSent;
  }
}
