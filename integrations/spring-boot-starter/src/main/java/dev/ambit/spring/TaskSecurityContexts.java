package dev.ambit.spring;

import static java.util.Objects.requireNonNull;

import dev.ambit.Scope;
import dev.ambit.TaskLocal;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.util.function.SingletonSupplier;

/**
 * Spring Security's current context, in a task value.
 *
 * <p>A context is mutable, and code changes it in place: {@code
 * getContext().setAuthentication(user)}. So a context has one owner, a thread in a scope, and any
 * other code that inherits it gets a copy on its first read. That read can come long after the
 * hand-off, when the owner has moved on to another user. But the owner cannot reach its context
 * again without calling this class, so each such call seals the value that earlier hand-offs
 * captured, fixing the user in it, and continues with a fresh value for the same context.
 *
 * <p>A deferred context is loaded once, under the request's lease, and is copied too, because a
 * session gives the same object to all of its requests.
 */
final class TaskSecurityContexts implements SecurityContextHolderStrategy {
  private static final Set<String> PER_THREAD_STRATEGIES =
      Set.of(
          "ThreadLocalSecurityContextHolderStrategy",
          "InheritableThreadLocalSecurityContextHolderStrategy");

  /** An {@link Owned} or a {@link Deferred}. */
  private final TaskLocal<Object> current = new TaskLocal<>();

  private record Deferred(Supplier<SecurityContext> load) {}

  private record Seal(@Nullable Authentication user) {}

  private static final class Owned {
    final SecurityContext context;
    final Thread thread = Thread.currentThread();
    final Scope scope = Scope.getCurrent();

    /** Written once, by the owner. */
    volatile @Nullable Seal seal;

    Owned(SecurityContext context) {
      this.context = context;
    }

    /** Seals this if the caller owns it, and returns whether it did. */
    boolean sealIfOwner() {
      if (seal != null || Thread.currentThread() != thread || Scope.getCurrent() != scope) {
        return false;
      }
      seal = new Seal(context.getAuthentication());
      return true;
    }

    @Nullable Authentication user() {
      // In this order: a change that the first read sees was made after any seal.
      Authentication live = context.getAuthentication();
      Seal sealed = seal;
      return sealed == null ? live : sealed.user;
    }
  }

  /** Becomes the holder's strategy, unless the application has chosen one of its own making. */
  static void install() {
    String present = SecurityContextHolder.getContextHolderStrategy().getClass().getSimpleName();
    if (PER_THREAD_STRATEGIES.contains(present)) {
      Authentication user = SecurityContextHolder.getContext().getAuthentication();
      SecurityContextHolder.setContextHolderStrategy(new TaskSecurityContexts());
      if (user != null) {
        SecurityContextHolder.getContext().setAuthentication(user);
      }
    }
  }

  @Override
  public SecurityContext getContext() {
    Object value = current.get();
    SecurityContext context;
    if (value instanceof Owned owned) {
      context = owned.sealIfOwner() ? owned.context : contextOf(owned.user());
    } else if (value instanceof Deferred deferred) {
      context = copyOf(deferred.load.get());
    } else {
      context = createEmptyContext();
    }
    current.set(new Owned(context));
    return context;
  }

  @Override
  public Supplier<SecurityContext> getDeferredContext() {
    if (current.get() instanceof Deferred deferred) {
      return SingletonSupplier.of(() -> copyOf(deferred.load.get()));
    }
    SecurityContext context = getContext();
    return () -> context;
  }

  @Override
  public void setContext(SecurityContext context) {
    replace(new Owned(requireNonNull(context, "context")));
  }

  @Override
  public void setDeferredContext(Supplier<SecurityContext> deferred) {
    requireNonNull(deferred, "deferred");
    Supplier<SecurityContext> once = SingletonSupplier.of(() -> copyOf(deferred.get()));
    RequestLease lease = RequestLease.current();
    replace(new Deferred(lease == null ? once : lease.keep(once)));
  }

  @Override
  public void clearContext() {
    replace(null);
  }

  private void replace(@Nullable Object next) {
    if (current.get() instanceof Owned owned) {
      owned.sealIfOwner();
    }
    current.set(next);
  }

  @Override
  public SecurityContext createEmptyContext() {
    return new SecurityContextImpl();
  }

  /** A loaded context of the application's own class cannot be copied, and code may cast to it. */
  private static SecurityContext copyOf(SecurityContext loaded) {
    return loaded.getClass() == SecurityContextImpl.class
        ? contextOf(loaded.getAuthentication())
        : loaded;
  }

  private static SecurityContext contextOf(@Nullable Authentication user) {
    SecurityContext context = new SecurityContextImpl();
    context.setAuthentication(user);
    return context;
  }
}
