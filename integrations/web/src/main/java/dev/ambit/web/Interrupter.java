package dev.ambit.web;

import dev.ambit.engine.Host;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.operations.Shield;
import org.jspecify.annotations.Nullable;

/** Interrupts a server's thread while it is in a request's callback, and at no other time. */
final class Interrupter {
  static {
    Host.link(Host.LINKAGE);
  }

  // Guarded by this.
  private @Nullable Runnable ofTheThread;
  private boolean interrupted;

  static boolean isShielded() {
    return Shield.covers(Cell.current().capture());
  }

  /** Runs a callback on the calling thread, which is in the request's scope. */
  void around(RequestOperation.Callback<?> callback) throws Exception {
    Runnable own = Shield.interrupterOfThisThread();
    Runnable outer;
    synchronized (this) {
      outer = ofTheThread;
      ofTheThread = own;
    }
    try {
      callback.run();
    } finally {
      synchronized (this) {
        ofTheThread = outer;
        if (interrupted && outer == null) {
          interrupted = false;
          boolean unused = Thread.interrupted();
        }
      }
    }
  }

  synchronized void interrupt() {
    if (ofTheThread != null) {
      interrupted = true;
      ofTheThread.run();
    }
  }
}
