package dev.ambit.spring;

import dev.ambit.Scope;
import dev.ambit.TaskLocal;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.security.core.context.SecurityContextImpl;

/**
 * The storage of one of Spring Security's two per-thread strategies, in a task value.
 *
 * <p>A context is mutable, and code changes it in place: {@code
 * getContext().setAuthentication(user)}. The thread that set a context gets that very object, so
 * such a change reaches the session as it does without Ambit. Work that is handed off gets a new
 * context with the user of that moment. A hand-off copies nothing, so the task value must have the
 * user already: the agent reports each change, and the owner then goes on with a new value.
 */
final class TaskSecurityContexts {
  private static final TaskSecurityContexts PLAIN = new TaskSecurityContexts();
  private static final TaskSecurityContexts INHERITED = new TaskSecurityContexts();

  private final TaskLocal<HeldContext> current = new TaskLocal<>();

  /** The strategy that keeps its contexts here, once it has been initialised. */
  private volatile @Nullable Class<?> strategy;

  private TaskSecurityContexts() {}

  @SuppressWarnings("ThreadLocalUsage") // The strategy keeps it in a static field.
  static ThreadLocal<?> storageFor(Class<?> strategy, ThreadLocal<?> original) {
    if (original instanceof InheritableThreadLocal) {
      INHERITED.strategy = strategy;
      Inheritable storage = new Inheritable();
      Jobs.beforeEach(storage::adoptInherited);
      return storage;
    }
    PLAIN.strategy = strategy;
    return new Plain();
  }

  /** Returns whether {@link SecurityContextHolder} follows tasks. */
  static boolean isInUse() {
    Class<?> present = SecurityContextHolder.getContextHolderStrategy().getClass();
    return present == PLAIN.strategy || present == INHERITED.strategy;
  }

  private HeldContext get() {
    HeldContext held = current.get();
    HeldContext own;
    if (held != null && held.isCallers()) {
      own = held.current();
    } else {
      SecurityContext context = newContext(held == null ? null : held.user());
      own = new HeldContext(() -> context, context, context.getAuthentication());
    }
    if (own != held) {
      current.set(own);
    }
    return own;
  }

  private static SecurityContext newContext(@Nullable Authentication user) {
    return user == null ? new SecurityContextImpl() : new SecurityContextImpl(user);
  }

  private void set(@Nullable Supplier<SecurityContext> context) {
    HeldContext old = current.get();
    if (old != null && old.isCallers()) {
      old.fixMoment();
    }
    current.set(context == null ? null : new HeldContext(context, old));
  }

  private void changing(SecurityContext context, @Nullable Authentication user) {
    HeldContext held = current.get();
    if (held != null && held.holds(context) && held.isCallers()) {
      current.set(held.successor(context, user));
    }
  }

  /** Hears of {@code setAuthentication} before it is done, and of {@code setContext} after. */
  static final class Changes implements BiConsumer<Object, @Nullable Object> {
    @Override
    public void accept(Object receiver, @Nullable Object argument) {
      if (receiver instanceof SecurityContext context) {
        PLAIN.changing(context, (Authentication) argument);
        INHERITED.changing(context, (Authentication) argument);
      } else if (receiver instanceof SecurityContextHolderStrategy strategy) {
        // The storage cannot tell this context from a deferred one, so have it loaded now.
        var unused = strategy.getContext();
      }
    }
  }

  private static final class Plain extends ThreadLocal<@Nullable Supplier<SecurityContext>> {
    @Override
    public Supplier<SecurityContext> get() {
      return PLAIN.get();
    }

    @Override
    public void set(@Nullable Supplier<SecurityContext> context) {
      PLAIN.set(context);
    }

    @Override
    public void remove() {
      set(null);
    }
  }

  /**
   * In the root the real thread local has the value too, for new threads to inherit. It never has a
   * request's, which a pool's worker would keep for everyone.
   */
  private static final class Inheritable
      extends InheritableThreadLocal<@Nullable Supplier<SecurityContext>> {
    void adoptInherited() {
      if (INHERITED.current.get() == null) {
        INHERITED.set(super.get());
      }
    }

    @Override
    public Supplier<SecurityContext> get() {
      if (Scope.getCurrent() != Scope.getRootScope()) {
        return INHERITED.get();
      }
      adoptInherited();
      HeldContext held = INHERITED.get();
      if (super.get() == null) {
        super.set(held);
      }
      return held;
    }

    @Override
    public void set(@Nullable Supplier<SecurityContext> context) {
      INHERITED.set(context);
      if (Scope.getCurrent() == Scope.getRootScope()) {
        super.set(context);
      }
    }

    @Override
    public void remove() {
      set(null);
    }
  }
}
