package dev.ambit.spring;

import dev.ambit.Operation;
import dev.ambit.Registration;
import dev.ambit.ScopeLocal;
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
 */
final class OperationBeans implements Scope {
  /** The request or job whose beans this scope uses, even from an operation nested in that one. */
  private static final ScopeLocal<Operation> OWNER = ScopeLocal.inheritable();

  private static final ScopeLocal<OperationBeans> BEANS =
      ScopeLocal.withInitial(() -> new OperationBeans(Operation.getCurrent().orElseThrow()));

  private final Operation operation;
  private final Map<String, Bean> beans = new ConcurrentHashMap<>(4);

  private static final class Bean {
    final Lock making = new ReentrantLock();
    volatile @Nullable Object instance;
    volatile @Nullable Registration destruction;
    volatile boolean destroyed;
  }

  private OperationBeans(Operation operation) {
    this.operation = operation;
  }

  /** Makes operations that are started in the current one use its beans. */
  static void shareWithNestedOperations() {
    OWNER.set(Operation.getCurrent().orElseThrow());
  }

  /**
   * Returns where the calling code's bean of that name belongs, or null outside any operation. An
   * inner operation that outlives the owner makes for itself what the owner can no longer give.
   */
  static @Nullable OperationBeans current(String name) {
    Operation current = Operation.getCurrent().orElse(null);
    if (current == null) {
      return null;
    }
    Operation owner = OWNER.get();
    if (owner != null && owner != current) {
      OperationBeans shared = BEANS.get(owner.scope());
      if (shared != null && shared.canGive(name)) {
        return shared;
      }
    }
    return BEANS.get(current.scope());
  }

  private boolean canGive(String name) {
    Bean bean = beans.get(name);
    if (bean != null && (bean.instance != null || bean.destroyed)) {
      return !bean.destroyed;
    }
    return !operation.whenEnded().toCompletableFuture().isDone();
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
                  .formatted(name, operation)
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
    bean.destruction =
        operation.closeAtEnd(
            () -> {
              try {
                destruction.run();
              } finally {
                bean.destroyed = true;
                bean.instance = null;
              }
            });
  }

  /** Returns a callback for the end that has the caller's user, MDC, request and session. */
  static Runnable destruction(Runnable callback) {
    Dispatch dispatch = Dispatch.current();
    return dev.ambit.Scope.getCurrent()
        .bind(
            dispatch == null ? callback : () -> dispatch.lease.sessionChanges.saveAfter(callback));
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
