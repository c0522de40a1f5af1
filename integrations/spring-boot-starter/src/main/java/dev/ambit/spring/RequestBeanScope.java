package dev.ambit.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectFactory;
import org.springframework.beans.factory.config.Scope;

/** Spring's "request" scope: the current operation's beans, or outside any, what it was before. */
final class RequestBeanScope implements Scope {
  /** Null where Spring has no request scope: in WebFlux, and without a web server. */
  private final @Nullable Scope original;

  RequestBeanScope(@Nullable Scope original) {
    this.original = original;
  }

  private Scope current(String name) {
    Scope beans = OperationBeans.current(name);
    if (beans != null) {
      return beans;
    }
    if (original == null) {
      throw new IllegalStateException(
          "A request bean was used outside any request, scheduled run or message. Run this"
              + " code in the scope of Operation.start(name).");
    }
    return original;
  }

  @Override
  public Object get(String name, ObjectFactory<?> factory) {
    return current(name).get(name, factory);
  }

  @Override
  public @Nullable Object remove(String name) {
    return current(name).remove(name);
  }

  @Override
  public void registerDestructionCallback(String name, Runnable callback) {
    current(name).registerDestructionCallback(name, callback);
  }

  @Override
  public @Nullable Object resolveContextualObject(String key) {
    return original == null ? null : original.resolveContextualObject(key);
  }

  @Override
  public @Nullable String getConversationId() {
    return null;
  }
}
