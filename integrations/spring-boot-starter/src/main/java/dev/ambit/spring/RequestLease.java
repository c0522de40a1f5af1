package dev.ambit.spring;

import dev.ambit.Scope.CallableOp;
import dev.ambit.TaskLocal;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The time during which a servlet container's request belongs to one dispatch.
 *
 * <p>Spring's holders contain objects that read the request whenever they are asked: its
 * attributes, its locale, the security context in its session. Once the response is complete the
 * container gives that request to another client. So other threads read it only under this lock and
 * only until the release, which takes the same lock and first reads once more whatever they might
 * ask for later. The dispatching thread needs no lock, as nothing is recycled before it returns.
 */
final class RequestLease {
  private static final TaskLocal<RequestLease> CURRENT = new TaskLocal<>();

  private final Lock lock = new ReentrantLock();

  /** Null once the dispatch has returned, which for an asynchronous one is before the release. */
  private volatile @Nullable Thread dispatcher = Thread.currentThread();

  /** The container's own request, under all wrappers; null after the release. */
  private volatile @Nullable Object request;

  // Guarded by the lock.
  private final List<Kept<?>> kept = new ArrayList<>();
  private final IdentityHashMap<Object, Object> standIns = new IdentityHashMap<>(4);

  private RequestLease(Object request) {
    this.request = request;
  }

  /** Begins a lease for the calling task, which is the dispatch, and for what that hands off. */
  static RequestLease begin(Object request) {
    RequestLease lease = new RequestLease(request);
    CURRENT.set(lease);
    return lease;
  }

  /** Returns the lease of the dispatch that the calling task comes from, even if it is over. */
  static @Nullable RequestLease current() {
    return CURRENT.get();
  }

  boolean isDispatchingHere() {
    return Thread.currentThread() == dispatcher;
  }

  boolean isOf(Object containersRequest) {
    return containersRequest == request;
  }

  /** Runs the first body if the request is still this dispatch's, and otherwise the second. */
  <T extends @Nullable Object, X extends Throwable> T either(
      CallableOp<T, X> whileLeased, CallableOp<T, X> afterwards) throws X {
    if (isDispatchingHere()) {
      return whileLeased.call();
    }
    lock.lock();
    try {
      if (request != null) {
        return whileLeased.call();
      }
    } finally {
      lock.unlock();
    }
    return afterwards.call();
  }

  /**
   * Returns a supplier that calls the given one until the release, and then repeats what it gave,
   * or threw, at the release. One that is first met after the release is not of this request.
   */
  <T extends @Nullable Object> Supplier<T> keep(Supplier<T> read) {
    lock.lock();
    try {
      if (request == null) {
        return read;
      }
      Kept<T> value = new Kept<>(read);
      kept.add(value);
      return value;
    } finally {
      lock.unlock();
    }
  }

  /** Returns what other threads get for an object. It is made once, and only before the release. */
  Object standInFor(Object original, BiFunction<Object, RequestLease, Object> make) {
    lock.lock();
    try {
      Object standIn = standIns.get(original);
      if (standIn == null && request != null) {
        standIn = make.apply(original, this);
        standIns.put(original, standIn);
      }
      return standIn == null ? original : standIn;
    } finally {
      lock.unlock();
    }
  }

  void dispatchReturned() {
    dispatcher = null;
  }

  /** Ends the lease, before the container can recycle the request. Later calls do nothing. */
  void release() {
    lock.lock();
    try {
      // By index, as reading one value can lead to keeping another.
      for (int index = 0; index < kept.size(); index++) {
        kept.get(index).freeze();
      }
    } finally {
      kept.clear();
      request = null;
      lock.unlock();
    }
  }

  private final class Kept<T extends @Nullable Object> implements Supplier<T> {
    /** Replaced once, under the lock, by one that does not touch the request. */
    private volatile Supplier<T> read;

    Kept(Supplier<T> read) {
      this.read = read;
    }

    @Override
    public T get() {
      CallableOp<T, RuntimeException> latest = () -> read.get();
      return either(latest, latest);
    }

    void freeze() {
      try {
        T last = read.get();
        read = () -> last;
      } catch (RuntimeException failure) {
        read =
            () -> {
              throw new IllegalStateException(
                  "The response is complete, and reading this from the request had failed",
                  failure);
            };
      }
    }
  }
}
