package dev.ambit.spring;

import static java.util.Objects.requireNonNull;

import dev.ambit.Operation;
import dev.ambit.Scope.CallableOp;
import dev.ambit.web.RequestWatch;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.lang.reflect.InvocationHandler;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The time during which a servlet container's request belongs to one client.
 *
 * <p>Spring's holders contain objects that read the request whenever they are asked: its
 * attributes, its locale, the security context in its session. Once the response is complete the
 * container gives that request to another client. So other threads read it only under this lock and
 * only until the release, which takes the same lock.
 *
 * <p>The release makes one {@link RequestCopy}, from beneath the application's wrappers. A later
 * call still goes through those wrappers, with the copy put under them for the time of the call. So
 * a header that a filter hid stays hidden, and no wrapper is asked what nobody wants to know.
 *
 * <p>Tomcat can recycle an asynchronous request with no warning. So such a request has a spare
 * copy, made as its dispatch returns, and a call counts only if the request is still this client's
 * both before and after it.
 */
final class RequestLease {
  final Operation operation = Operation.getCurrent().orElseThrow();

  /** Null until a task uses the session. */
  private final AtomicReference<@Nullable SessionChanges> sessionChanges = new AtomicReference<>();

  private final ReentrantLock lock = new ReentrantLock();
  private final Base base;
  private final ServletRequest containers;

  // Guarded by the lock.
  private final List<Kept<?>> kept = new ArrayList<>(4);

  /** Null until the release. */
  private @Nullable Supplier<RequestCopy> copy;

  /** Both null unless the request became asynchronous. */
  private @Nullable RequestWatch watch;

  private @Nullable Supplier<RequestCopy> spare;

  /** Whether the watch has yet to release this. */
  private boolean awaitsCompletion;

  /** What the application's wrappers wrap. */
  private final class Base extends HttpServletRequestWrapper {
    Base(HttpServletRequest request) {
      super(request);
    }

    RequestLease lease() {
      return RequestLease.this;
    }
  }

  RequestLease(HttpServletRequest request) {
    base = new Base(request);
    containers = unwrap(request);
  }

  /** Returns the lease under a request's wrappers. Touches only those, so it is always safe. */
  static @Nullable RequestLease under(ServletRequest request) {
    if (request instanceof Base base) {
      return base.lease();
    }
    return request instanceof ServletRequestWrapper wrapper ? under(wrapper.getRequest()) : null;
  }

  /** Returns the container's own request. Touches only wrappers, so it is always safe. */
  static ServletRequest unwrap(ServletRequest request) {
    return request instanceof ServletRequestWrapper wrapper
        ? unwrap(wrapper.getRequest())
        : request;
  }

  /** Returns the request to give to the application. */
  HttpServletRequest request() {
    return base;
  }

  SessionChanges sessionChanges() {
    return requireNonNull(
        sessionChanges.updateAndGet(known -> known != null ? known : new SessionChanges(this)));
  }

  @Nullable SessionChanges sessionChangesIfAny() {
    return sessionChanges.get();
  }

  boolean isOf(ServletRequest request) {
    return unwrap(request) == containers;
  }

  /** Runs the first body if the request is still this client's, and otherwise the second. */
  <T extends @Nullable Object, X extends Throwable> T either(
      CallableOp<T, X> whileLeased, CallableOp<T, X> afterwards) throws X {
    lock.lock();
    try {
      if (copy == null && !releaseIfRecycled()) {
        try {
          T result = whileLeased.call();
          if (!releaseIfRecycled()) {
            return result;
          }
        } catch (RuntimeException failure) {
          if (!releaseIfRecycled()) {
            throw failure;
          }
        }
      }
      return afterwards.call();
    } finally {
      lock.unlock();
    }
  }

  private boolean isRecycled() {
    return watch != null && watch.isRecycled();
  }

  private boolean releaseIfRecycled() {
    if (!isRecycled()) {
      return false;
    }
    if (copy == null) {
      copy = spare;
      for (Kept<?> value : kept) {
        value.turnToTheCopy();
      }
      kept.clear();
    }
    return true;
  }

  /** Runs a body that calls the application's wrappers, and gives those the copy if it is due. */
  <T extends @Nullable Object, X extends Throwable> T read(CallableOp<T, X> body) throws X {
    return either(body, () -> overTheCopy(body));
  }

  private <T extends @Nullable Object, X extends Throwable> T overTheCopy(CallableOp<T, X> body)
      throws X {
    Supplier<RequestCopy> answers = requireNonNull(copy);
    ServletRequest real = base.getRequest();
    // The container's thread may be using the same wrappers, for an error page or a listener.
    InvocationHandler calls =
        (proxy, method, arguments) ->
            lock.isHeldByCurrentThread()
                ? answers.get().answer(method, arguments)
                : Proxies.forward(real, method, arguments);
    ServletRequest substitute = Proxies.of(HttpServletRequest.class, calls);
    base.setRequest(substitute);
    try {
      return body.call();
    } finally {
      if (base.getRequest() == substitute) {
        base.setRequest(real);
      }
    }
  }

  /**
   * Returns a supplier that calls the given one until the release, and then repeats what it gave,
   * or threw, at the release. There is one for each source.
   */
  @SuppressWarnings("unchecked") // A source is always read in the same way.
  <T extends @Nullable Object> Supplier<T> keep(Object source, Supplier<T> read) {
    return this.<Supplier<T>, RuntimeException>either(
        () -> (Supplier<T>) keptFor(source, read), () -> () -> read(read::get));
  }

  private Kept<?> keptFor(Object source, Supplier<? extends @Nullable Object> read) {
    int index = indexOf(source);
    if (index >= 0) {
      return kept.get(index);
    }
    Kept<?> value = new Kept<>(source, read);
    kept.add(value);
    return value;
  }

  /** A request has only a few sources, and hashing a new object costs more than the search. */
  private int indexOf(Object source) {
    int index = kept.size() - 1;
    while (index >= 0 && kept.get(index).source != source) {
      index--;
    }
    return index;
  }

  /** Says that a source need not be read at the release. */
  void forget(Object source) {
    lock.lock();
    try {
      int index = indexOf(source);
      if (index >= 0) {
        kept.remove(index);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Takes the lease up again, for an asynchronous dispatch that follows an error. */
  void resume() {
    lock.lock();
    try {
      copy = null;
    } finally {
      lock.unlock();
    }
  }

  /** Hears that a dispatch has returned, and ends the lease unless the request goes on. */
  void releaseWhenComplete() {
    lock.lock();
    try {
      if (copy == null && containers.isAsyncStarted()) {
        spare = copyNow();
        awaitsCompletion = true;
        if (watch == null) {
          watchTheRequest();
        }
      } else if (!awaitsCompletion) {
        release();
      }
    } finally {
      lock.unlock();
    }
  }

  private void watchTheRequest() {
    try {
      watch = RequestWatch.start(base, this::release);
    } catch (IllegalStateException over) {
      release();
    }
  }

  /** Ends the lease, before the container can recycle the request. Later calls do nothing. */
  private void release() {
    lock.lock();
    try {
      awaitsCompletion = false;
      if (copy == null && !releaseIfRecycled()) {
        freezeAndCopy();
      }
    } finally {
      lock.unlock();
    }
  }

  private void freezeAndCopy() {
    try {
      // From an array, as reading one value can keep or forget another.
      for (Kept<?> value : kept.toArray(new Kept<?>[kept.size()])) {
        value.freeze();
      }
    } finally {
      kept.clear();
      Supplier<RequestCopy> latest = copyNow();
      copy = isRecycled() ? spare : latest;
    }
  }

  private Supplier<RequestCopy> copyNow() {
    return RequestCopy.now(
        () -> new RequestCopy((HttpServletRequest) base.getRequest(), operation));
  }

  private final class Kept<T extends @Nullable Object> implements Supplier<T> {
    final Object source;

    /** Replaced under the lock by one that does not touch the request. */
    private Supplier<T> read;

    Kept(Object source, Supplier<T> read) {
      this.source = source;
      this.read = read;
    }

    @Override
    public T get() {
      CallableOp<T, RuntimeException> latest = () -> read.get();
      return either(latest, latest);
    }

    void freeze() {
      read = RequestCopy.now(read);
    }

    void turnToTheCopy() {
      Supplier<T> live = read;
      read = () -> RequestLease.this.<T, RuntimeException>read(live::get);
    }
  }
}
