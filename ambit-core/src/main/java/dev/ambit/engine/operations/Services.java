package dev.ambit.engine.operations;

import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.support.Chain;
import dev.ambit.engine.variables.Box;
import dev.ambit.engine.variables.Variable;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The resources that an operation must close.
 *
 * <p>A variable's value that was replaced or removed may still be in use, or be put back, so it
 * waits for the end too. But it no longer keeps its scope, and a long operation cannot keep them
 * all: after every so many there is a sweep, which closes those that the last sweep found out of
 * use already. The interval grows with the list, so a sweep's cost for each value is constant.
 */
public final class Services extends Chain<Services.Service> {
  private static final int SHORTEST_INTERVAL = 256;

  /** Made when a value is first displaced or belongs to an inner scope. Guarded by this. */
  private @Nullable Turnover turnover;

  private static final class Turnover {
    /** The latest service of each variable in each inner scope, until it is displaced. */
    final IdentityHashMap<Box, Service> inInnerScopes = new IdentityHashMap<>(4);

    int untilSweep = SHORTEST_INTERVAL;
  }

  /** One reason to close a resource. A resource may have several. */
  public static final class Service {
    final AutoCloseable resource;

    /** Where it is a variable's value; null if it was given to {@code closeAtEnd}. */
    final @Nullable Box place;

    /** The scope to close it in, or a weak reference to that. */
    private volatile Object owner;

    // Guarded by the list.
    private @Nullable Link<Service> link;
    private boolean wasOutOfUse;

    public Service(AutoCloseable resource, ScopeState owner, @Nullable Box place) {
      this.resource = resource;
      this.owner = owner;
      this.place = place;
    }

    /** Whether the variable has this value, or is still making the value that this may be. */
    private boolean isIn(Box box) {
      Object value = box.get();
      return value == resource || (value instanceof Box.Marker marker && marker.making != null);
    }

    /** Makes the next reader try to open another, and so be told of the end. */
    private void unset() {
      if (place != null && isIn(place)) {
        place.set(Variable.UNSET);
      }
    }

    private void close(OperationState operation) {
      Object kept = owner;
      Object scope = kept instanceof WeakReference<?> weak ? weak.get() : kept;
      Ties.close(operation, resource, scope == null ? operation.scope : (ScopeState) scope);
    }
  }

  /** Adds a service. If it is too late for that, closes it and throws. */
  public void open(OperationState operation, Service service) {
    synchronized (this) {
      service.link = add(service);
      if (service.link != null) {
        if (service.place != null && service.owner != operation.scope) {
          releaseScope(turnover().inInnerScopes.put(service.place, service));
        }
        return;
      }
    }
    service.unset();
    service.close(operation);
    throw operation.endedError();
  }

  /** Removes a service without closing it. */
  synchronized void withdraw(Service service) {
    if (service.link != null) {
      remove(service.link);
    }
  }

  private Turnover turnover() {
    if (turnover == null) {
      turnover = new Turnover();
    }
    return turnover;
  }

  private static void releaseScope(@Nullable Service displaced) {
    if (displaced != null) {
      displaced.owner = new WeakReference<>(displaced.owner);
    }
  }

  /** Notes that a variable has lost its value. The caller holds the operation. */
  public void displaced(OperationState operation, Box place) {
    List<Service> due;
    synchronized (this) {
      Turnover state = turnover();
      Service latest = state.inInnerScopes.get(place);
      if (latest != null && !latest.isIn(place)) {
        releaseScope(state.inInnerScopes.remove(place));
      }
      if (--state.untilSweep > 0) {
        return;
      }
      due = sweep(state);
    }
    for (Service service : due) {
      service.close(operation);
    }
  }

  /** Removes what has been out of use since the last sweep, and returns what is to be closed. */
  private List<Service> sweep(Turnover state) {
    Set<Box> filled = identitySet();
    Set<AutoCloseable> accountedFor = identitySet();
    List<Service> old = new ArrayList<>();
    int inUse = 0;
    for (Service service : snapshot()) {
      Box place = service.place;
      boolean used = place == null || (service.isIn(place) && filled.add(place));
      if (used || !service.wasOutOfUse) {
        accountedFor.add(service.resource);
      } else {
        withdraw(service);
        old.add(service);
      }
      service.wasOutOfUse = !used;
      inUse += used ? 1 : 0;
    }
    state.untilSweep = Math.max(SHORTEST_INTERVAL, inUse);
    old.removeIf(service -> !accountedFor.add(service.resource));
    return old;
  }

  /** Closes each resource once, newest first, and refuses any more. */
  void closeAll(OperationState operation) {
    // One object can be the value of two variables, or of one in two scopes.
    Set<AutoCloseable> closed = null;
    for (Service service; (service = drainNewest()) != null; ) {
      closed = closed == null ? identitySet() : closed;
      service.unset();
      if (closed.add(service.resource)) {
        service.close(operation);
      }
    }
    synchronized (this) {
      turnover = null;
    }
  }

  private static <T> Set<T> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>(4));
  }
}
