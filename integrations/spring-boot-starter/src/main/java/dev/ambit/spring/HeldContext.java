package dev.ambit.spring;

import dev.ambit.Scope;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextImpl;

/**
 * A security context for its owner, and its user at one moment for the work that was handed off
 * then. The owner is the thread that set it, in the scope that it was in.
 */
final class HeldContext implements Supplier<SecurityContext> {
  private final Supplier<SecurityContext> source;
  private final Thread thread = Thread.currentThread();
  private final Scope scope = Scope.getCurrent();
  private final @Nullable Dispatch dispatch = Dispatch.current();
  private final boolean requestsOwn = dispatch != null && dispatch.isOnThisThread();

  /** Calls the source for any thread. A deferred one reads the request, and so needs the lease. */
  private final Supplier<SecurityContext> loader;

  private volatile @Nullable SecurityContext loaded;

  /** Null until the moment is known; the context then has the user. */
  private volatile @Nullable Moment moment;

  /** Whether the owner has gone on with a successor. Only the owner's thread uses this. */
  private boolean succeeded;

  /** The request's context before this one, if that was replaced before anything had loaded it. */
  private volatile @Nullable HeldContext replaced;

  private record Moment(@Nullable Authentication user) {}

  /** Holds a context that is asked for only when some code needs it. */
  HeldContext(Supplier<SecurityContext> source, @Nullable HeldContext before) {
    this.source = source;
    if (requestsOwn && before != null && before.loaded == null && before.isCallers()) {
      replaced = before;
    }
    loader = dispatch == null ? this::load : dispatch.lease.keep(this, this::load);
  }

  /** Holds a context that is at hand, and that has or is just being given the user. */
  HeldContext(
      Supplier<SecurityContext> source, SecurityContext context, @Nullable Authentication user) {
    this.source = source;
    loader = source;
    note(context, user);
  }

  private void note(SecurityContext context, @Nullable Authentication user) {
    // Another class may have more ways to change than the setter that the agent reports, so its
    // moment stays open until that report or the owner's next call.
    if (context.getClass() == SecurityContextImpl.class) {
      moment = new Moment(user);
    }
    loaded = context;
  }

  private SecurityContext load() {
    SecurityContext context = loaded;
    if (context == null) {
      loadReplaced();
      context = source.get();
      note(context, context.getAuthentication());
      if (dispatch != null) {
        dispatch.lease.forget(this);
      }
    }
    return context;
  }

  /** A login next saves this context in the session, where earlier hand-offs would find it. */
  private void loadReplaced() {
    HeldContext before = replaced;
    replaced = null;
    try {
      if (before != null) {
        var unused = before.get();
      }
    } catch (RuntimeException failure) {
      // Nobody has asked for that context. Work that does will meet the failure itself.
    }
  }

  /** Returns the context itself. The owner asks the source each time, as Spring Security does. */
  @Override
  public SecurityContext get() {
    SecurityContext context = loaded;
    if (context == null) {
      return loader.get();
    }
    return isOwnersThread() && (dispatch == null || dispatch.isOnThisThread())
        ? source.get()
        : context;
  }

  /** Returns the user for work that was handed off. */
  @Nullable Authentication user() {
    // In this order: a change that the first read sees was made after the moment was fixed.
    Authentication live = get().getAuthentication();
    Moment fixed = moment;
    return fixed == null ? live : fixed.user;
  }

  private boolean isOwnersThread() {
    return Thread.currentThread() == thread;
  }

  /**
   * Returns whether the caller is the owner. The owner's thread may also run work that the owner
   * handed off before it changed the user; a request's own thread counts as the owner even then,
   * but only until its dispatch returns.
   */
  boolean isCallers() {
    if (!isOwnersThread() || Scope.getCurrent() != scope) {
      return false;
    }
    return requestsOwn ? dispatch != null && dispatch.isOnThisThread() : !succeeded || hasItsUser();
  }

  private boolean hasItsUser() {
    SecurityContext context = loaded;
    Moment fixed = moment;
    return context != null && fixed != null && context.getAuthentication() == fixed.user;
  }

  boolean holds(SecurityContext context) {
    return loaded == context;
  }

  /** Returns what the owner goes on with, so that later hand-offs get the present user. */
  HeldContext current() {
    SecurityContext context = loaded;
    return context == null || (!succeeded && hasItsUser())
        ? this
        : successor(context, context.getAuthentication());
  }

  /** Returns what the owner goes on with once the context has the given user. */
  HeldContext successor(SecurityContext context, @Nullable Authentication user) {
    fixMoment();
    succeeded = true;
    return new HeldContext(source, context, user);
  }

  /** Keeps the present user for earlier hand-offs, unless they have one already. */
  void fixMoment() {
    SecurityContext context = loaded;
    if (context != null && moment == null) {
      moment = new Moment(context.getAuthentication());
    }
  }
}
