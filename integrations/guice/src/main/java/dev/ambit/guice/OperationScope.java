package dev.ambit.guice;

import static java.util.Objects.requireNonNull;

import com.google.inject.Key;
import com.google.inject.OutOfScopeException;
import com.google.inject.Provider;
import com.google.inject.Scope;
import dev.ambit.Operation;
import dev.ambit.ScopeLocal;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each binding's instance in a variable of the operation's first scope.
 *
 * <p>Guice resolves a circular dependency by asking the scope again for what it is making, and
 * expects the scope to pass that call on and not to keep the answer, which is a proxy or an
 * unfinished object. So the thread that is making an instance bypasses the variable.
 */
enum OperationScope implements Scope {
  INSTANCE;

  @Override
  public <T> Provider<T> scope(Key<T> key, Provider<T> unscoped) {
    return new PerOperation<>(key, unscoped);
  }

  @Override
  public String toString() {
    return "@OperationScoped";
  }

  private static final class Instance<T> {
    final T value;
    volatile boolean ended;

    Instance(T value) {
      this.value = value;
    }
  }

  private static final class PerOperation<T> implements Provider<T> {
    private final Key<T> key;
    private final Provider<T> unscoped;
    private final ScopeLocal<Instance<T>> instances = ScopeLocal.withInitial(this::make);
    private final ScopeLocal<Thread> makers = new ScopeLocal<>();

    PerOperation(Key<T> key, Provider<T> unscoped) {
      this.key = key;
      this.unscoped = unscoped;
    }

    @Override
    public T get() {
      Operation operation = currentOperation();
      if (Thread.currentThread().equals(makers.get(operation.scope()))) {
        return unscoped.get();
      }
      Instance<T> instance = requireNonNull(instances.get(operation.scope()));
      if (instance.ended) {
        throw tooLate(operation, null);
      }
      return instance.value;
    }

    private Instance<T> make() {
      Operation operation = currentOperation();
      CompletableFuture<Boolean> made = new CompletableFuture<>();
      try {
        operation.holdUntil(made);
      } catch (IllegalStateException ended) {
        throw tooLate(operation, ended);
      }
      makers.set(Thread.currentThread());
      try {
        Instance<T> instance = new Instance<>(unscoped.get());
        if (instance.value instanceof AutoCloseable resource) {
          operation.closeAtEnd(resource);
        }
        operation.closeAtEnd(() -> instance.ended = true);
        return instance;
      } finally {
        makers.remove();
        made.complete(true);
      }
    }

    private Operation currentOperation() {
      return Operation.getCurrent()
          .orElseThrow(
              () ->
                  new OutOfScopeException(
                      key
                          + " is @OperationScoped, but was asked for outside any operation. Run"
                          + " this code in the scope of Operation.start(name); in a singleton,"
                          + " inject a Provider."));
    }

    private OutOfScopeException tooLate(Operation operation, @Nullable Throwable cause) {
      return new OutOfScopeException(
          key
              + " was asked for after the end of "
              + operation
              + ". Keep it open for work that outlives it by calling Operation.holdUntil(stage).",
          cause);
    }

    @Override
    public String toString() {
      return unscoped + "[" + INSTANCE + "]";
    }
  }
}
