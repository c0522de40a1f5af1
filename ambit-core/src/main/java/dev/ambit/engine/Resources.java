package dev.ambit.engine;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an operation closes at its end: coroutines, then services, each newest first. */
final class Resources {
  private final Chain<Resource> coroutines = new Chain<>();
  private final Chain<Resource> services = new Chain<>();

  private record Resource(AutoCloseable closeable, ScopeState owner, Runnable beforeClose) {}

  @Nullable Runnable addCoroutine(AutoCloseable coroutine, ScopeState owner) {
    return coroutines.add(new Resource(coroutine, owner, () -> {}));
  }

  Runnable addService(
      OperationState operation, AutoCloseable service, ScopeState owner, Runnable beforeClose) {
    Resource resource = new Resource(service, owner, beforeClose);
    Runnable link = services.add(resource);
    if (link == null) {
      close(operation, resource);
      throw operation.endedError();
    }
    return link;
  }

  void closeAll(OperationState operation) {
    for (Resource coroutine; (coroutine = coroutines.drainNewest()) != null; ) {
      close(operation, coroutine);
    }
    Resource service = services.drainNewest();
    if (service == null) {
      return;
    }
    // One object can be the value of two variables, or of one in two scopes.
    Set<AutoCloseable> closed = Collections.newSetFromMap(new IdentityHashMap<>(4));
    for (; service != null; service = services.drainNewest()) {
      if (closed.add(service.closeable)) {
        close(operation, service);
      } else {
        service.beforeClose.run();
      }
    }
  }

  private static void close(OperationState operation, Resource resource) {
    Object saved = Handoff.enter(resource.owner);
    try {
      resource.beforeClose.run();
      resource.closeable.close();
    } catch (Throwable failure) {
      Log.warn(
          "Closing a "
              + resource.closeable.getClass().getName()
              + " at the end of "
              + operation
              + " failed; the others are still closed",
          failure);
    } finally {
      Handoff.exit(saved);
    }
  }
}
