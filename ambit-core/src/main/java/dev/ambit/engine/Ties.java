package dev.ambit.engine;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** All that is registered with an operation. Many have nothing, so this is made on first need. */
final class Ties {
  /** Shared by the operations that ended without any. Nothing can be added to it. */
  static final Ties ENDED = ended();

  final Chain<AutoCloseable> coroutines = new Chain<>();
  final Chain<Runnable> cancelActions = new Chain<>();

  /** The holders that have a name: threads, nested operations, and descriptions of other work. */
  final Chain<Object> namedHolders = new Chain<>();

  final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
  private final Chain<Service> services = new Chain<>();

  private record Service(AutoCloseable closeable, ScopeState owner, Runnable beforeClose) {}

  private static Ties ended() {
    Ties none = new Ties();
    none.coroutines.discardAll();
    none.services.discardAll();
    none.namedHolders.discardAll();
    none.announceEnd();
    return none;
  }

  /** See {@link OperationState#closeAtEnd}. */
  Runnable addService(
      OperationState operation, AutoCloseable service, ScopeState owner, Runnable beforeClose) {
    Runnable removal = services.addRemovable(new Service(service, owner, beforeClose));
    if (removal == null) {
      beforeClose.run();
      close(operation, service, owner);
      throw operation.endedError();
    }
    return removal;
  }

  /** Closes the coroutines and then the services, each newest first. */
  void closeAll(OperationState operation) {
    for (AutoCloseable coroutine; (coroutine = coroutines.drainNewest()) != null; ) {
      close(operation, coroutine, operation.scope);
    }
    Service service = services.drainNewest();
    if (service == null) {
      return;
    }
    // One object can be the value of two variables, or of one in two scopes.
    Set<AutoCloseable> closed = Collections.newSetFromMap(new IdentityHashMap<>(4));
    for (; service != null; service = services.drainNewest()) {
      service.beforeClose.run();
      if (closed.add(service.closeable)) {
        close(operation, service.closeable, service.owner);
      }
    }
  }

  /** Lets go of the cancel actions, which can no longer run, and completes {@link #ended}. */
  void announceEnd() {
    cancelActions.discardAll();
    ended.complete(null);
  }

  private static void close(OperationState operation, AutoCloseable resource, ScopeState owner) {
    Object saved = Handoff.enter(owner);
    try {
      resource.close();
    } catch (Throwable failure) {
      Log.warn(
          "Closing a "
              + resource.getClass().getName()
              + " at the end of "
              + operation
              + " failed; the others are still closed",
          failure);
    } finally {
      Handoff.exit(saved);
    }
  }
}
