package dev.ambit.spring;

import static java.util.Objects.requireNonNull;

import dev.ambit.Operation;
import dev.ambit.Registration;
import dev.ambit.ScopeLocal;
import java.lang.ref.WeakReference;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectFactory;
import org.springframework.beans.factory.config.Scope;

/**
 * One operation's request beans.
 *
 * <p>Each bean has a lock of its own, taken only to make it, so a constructor can wait for a task
 * that needs another bean. A bean with nothing to destroy stays usable after the end, like any
 * other value of a scope; one that was destroyed is refused.
 *
 * <p>An operation inside a request or job borrows that one's beans. It does not hold its lender,
 * which may end first; only the beans' destruction waits for the borrowers. No new borrower is let
 * in after the lender's end, so a job that starts its own next run cannot put that off for ever.
 */
final class OperationBeans implements Scope {
  /** The beans of the request or job that this scope is in, however deeply. */
  private static final ScopeLocal<OperationBeans> OWNER = ScopeLocal.inheritable();

  private static final ScopeLocal<OperationBeans> BEANS =
      ScopeLocal.withInitial(() -> new OperationBeans(Operation.getCurrent().orElseThrow()));

  /** Weak, because every later run of a job inherits this object from the first. */
  private final WeakReference<Operation> operation;

  private final String operationName;
  private final Map<String, Bean> beans = new ConcurrentHashMap<>(4);

  /** The operation that lent its beans to this one, kept reachable for them. */
  private volatile @Nullable Operation lender;

  // Guarded by this object's lock.
  private int borrowers;
  private int destroyable;
  private boolean ending;

  private static final class Bean {
    final Lock making = new ReentrantLock();
    volatile @Nullable Object instance;
    volatile @Nullable Registration destruction;
    volatile boolean destroyed;

    /** Counts from 1 among the beans with something to destroy, and is 0 for the others. */
    volatile int number;

    /** Its destruction, while that waits for borrowers. */
    volatile @Nullable Runnable postponed;
  }

  private OperationBeans(Operation operation) {
    this.operation = new WeakReference<>(operation);
    operationName = operation.name();
  }

  /** Makes operations that are started in the current one use its beans. */
  static void shareWithNestedOperations() {
    OWNER.set(BEANS.get(Operation.getCurrent().orElseThrow().scope()));
  }

  /**
   * Returns where the calling code's bean of that name belongs, or null outside any operation. An
   * inner operation that comes too late to borrow makes for itself what the owner cannot give.
   */
  static @Nullable OperationBeans current(String name) {
    Operation current = Operation.getCurrent().orElse(null);
    if (current == null) {
      return null;
    }
    OperationBeans own = requireNonNull(BEANS.get(current.scope()));
    OperationBeans owner = OWNER.get();
    if (owner == null || owner == own) {
      return own;
    }
    return own.lender != null || owner.lendTo(own, current) || owner.hasLasting(name) ? owner : own;
  }

  private boolean lendTo(OperationBeans borrower, Operation inner) {
    Operation outer = operation.get();
    boolean ended = outer == null || outer.whenEnded().toCompletableFuture().isDone();
    synchronized (this) {
      if (ended || ending || borrower.lender != null) {
        return borrower.lender != null;
      }
      borrowers++;
      borrower.lender = outer;
    }
    try {
      inner.closeAtEnd(this::borrowerEnded);
    } catch (IllegalStateException endedAlready) {
      // It was counted out at once. Like any late work, it has the beans while they last.
    }
    return true;
  }

  private boolean hasLasting(String name) {
    Bean bean = beans.get(name);
    return bean != null && bean.instance != null && bean.number == 0;
  }

  private void borrowerEnded() {
    synchronized (this) {
      if (--borrowers > 0 || !ending) {
        return;
      }
    }
    List<Bean> newestFirst =
        beans.values().stream()
            .filter(bean -> bean.postponed != null)
            .sorted(Comparator.comparingInt(bean -> -bean.number))
            .toList();
    destroyAll(newestFirst.iterator());
  }

  private static void destroyAll(Iterator<Bean> due) {
    if (due.hasNext()) {
      Bean bean = due.next();
      try {
        destroy(bean, requireNonNull(bean.postponed));
      } finally {
        destroyAll(due);
      }
    }
  }

  private void destroyOrPostpone(Bean bean, Runnable destruction) {
    synchronized (this) {
      ending = true;
      if (borrowers > 0) {
        bean.postponed = destruction;
        return;
      }
    }
    destroy(bean, destruction);
  }

  private static void destroy(Bean bean, Runnable destruction) {
    try {
      destruction.run();
    } finally {
      bean.destroyed = true;
      bean.instance = null;
      bean.destruction = null;
      bean.postponed = null;
    }
  }

  private Bean bean(String name) {
    Bean bean = beans.get(name);
    return bean != null ? bean : beans.computeIfAbsent(name, absent -> new Bean());
  }

  @Override
  public Object get(String name, ObjectFactory<?> factory) {
    Bean bean = bean(name);
    if (bean.destroyed) {
      throw new IllegalStateException(
          "The request bean '%s' was destroyed at the end of %s. Keep that open for work that"
                  .formatted(name, operationName)
              + " outlives it by calling Operation.holdUntil(stage) before the end.");
    }
    Object instance = bean.instance;
    if (instance != null) {
      return instance;
    }
    bean.making.lock();
    try {
      instance = bean.instance;
      if (instance == null) {
        instance = factory.getObject();
        bean.instance = instance;
      }
      return instance;
    } finally {
      bean.making.unlock();
    }
  }

  @Override
  public void registerDestructionCallback(String name, Runnable callback) {
    Bean bean = bean(name);
    Runnable destruction = destruction(callback);
    synchronized (this) {
      bean.number = ++destroyable;
    }
    try {
      // The caller is in that operation, or in a borrower.
      bean.destruction =
          requireNonNull(operation.get()).closeAtEnd(() -> destroyOrPostpone(bean, destruction));
    } catch (IllegalStateException ended) {
      if (bean.destroyed) {
        throw ended;
      }
    }
  }

  /** Returns a callback for the end that has the caller's user, MDC, request and session. */
  static Runnable destruction(Runnable callback) {
    Dispatch dispatch = Dispatch.current();
    return dev.ambit.Scope.getCurrent()
        .bind(
            dispatch == null
                ? callback
                : () -> dispatch.lease.sessionChanges().saveAfter(callback));
  }

  @Override
  public @Nullable Object remove(String name) {
    Bean bean = beans.remove(name);
    if (bean == null) {
      return null;
    }
    Registration destruction = bean.destruction;
    if (destruction != null) {
      destruction.close();
    }
    return bean.instance;
  }

  @Override
  public @Nullable Object resolveContextualObject(String key) {
    return null;
  }

  @Override
  public @Nullable String getConversationId() {
    return null;
  }
}
