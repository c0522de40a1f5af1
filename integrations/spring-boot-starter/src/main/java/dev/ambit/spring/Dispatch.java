package dev.ambit.spring;

import dev.ambit.TaskLocal;
import org.jspecify.annotations.Nullable;

/**
 * One call of the filter chain by a servlet container, with its forwards and includes. Its thread
 * is the request's own, and gets Spring's objects as they are. Other threads go through the lease.
 */
final class Dispatch {
  private static final TaskLocal<Dispatch> CURRENT = new TaskLocal<>();

  final RequestLease lease;

  /** Null once the dispatch has returned. Only that thread can find itself here. */
  private @Nullable Thread thread = Thread.currentThread();

  private Dispatch(RequestLease lease) {
    this.lease = lease;
  }

  /** Begins a dispatch for the calling task, and for what that hands off. */
  static Dispatch begin(RequestLease lease) {
    Dispatch dispatch = new Dispatch(lease);
    CURRENT.set(dispatch);
    return dispatch;
  }

  /** Returns the dispatch that the calling task comes from, even if it has returned. */
  static @Nullable Dispatch current() {
    return CURRENT.get();
  }

  boolean isOnThisThread() {
    return Thread.currentThread() == thread;
  }

  void returned() {
    thread = null;
  }
}
