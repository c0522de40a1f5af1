package dev.ambit.slf4j;

import ch.qos.logback.classic.util.LogbackMDCAdapter;
import dev.ambit.TaskLocal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Logback's MDC in task values. It extends Logback's own so that events share a snapshot. */
final class TaskMdcAdapter extends LogbackMDCAdapter {
  /** The stacks of {@code MDC.pushByKey}. Neither the map nor a stack changes once it is set. */
  private final TaskLocal<Map<String, Deque<String>>> stacks = new TaskLocal<>();

  @Override
  public void put(@Nullable String key, @Nullable String value) {
    if (key == null) {
      throw new IllegalArgumentException("An MDC key cannot be null");
    }
    Tags.put(key, value);
  }

  @Override
  public @Nullable String get(@Nullable String key) {
    return Tags.get(key);
  }

  @Override
  public void remove(@Nullable String key) {
    Tags.remove(key);
  }

  @Override
  public void clear() {
    Tags.clear();
  }

  @Override
  public @Nullable Map<String, @Nullable String> getPropertyMap() {
    return Tags.snapshot();
  }

  @Override
  public @Nullable Map<String, @Nullable String> getCopyOfContextMap() {
    return Tags.isSet() ? Tags.copy() : null;
  }

  @Override
  public @Nullable Set<String> getKeys() {
    Map<String, @Nullable String> tags = Tags.snapshot();
    return tags == null ? null : tags.keySet();
  }

  @Override
  @SuppressWarnings("rawtypes") // As Logback declares it.
  public void setContextMap(@Nullable Map entries) {
    if (entries == null) {
      Tags.clear();
    } else {
      Tags.setAll(entries);
    }
  }

  @Override
  public void pushByKey(@Nullable String key, String value) {
    if (key != null) {
      Deque<String> old = getCopyOfDequeByKey(key);
      Deque<String> stack = old == null ? new ArrayDeque<>() : old;
      stack.push(value);
      replaceStack(key, stack);
    }
  }

  @Override
  public @Nullable String popByKey(@Nullable String key) {
    Deque<String> stack = getCopyOfDequeByKey(key);
    if (key == null || stack == null) {
      return null;
    }
    String top = stack.pop();
    replaceStack(key, stack);
    return top;
  }

  @Override
  public @Nullable Deque<String> getCopyOfDequeByKey(@Nullable String key) {
    Map<String, Deque<String>> all = stacks.get();
    Deque<String> stack = all == null ? null : all.get(key);
    return stack == null ? null : new ArrayDeque<>(stack);
  }

  @Override
  public void clearDequeByKey(@Nullable String key) {
    if (key != null && getCopyOfDequeByKey(key) != null) {
      replaceStack(key, new ArrayDeque<>());
    }
  }

  private void replaceStack(String key, Deque<String> stack) {
    Map<String, Deque<String>> old = stacks.get();
    Map<String, Deque<String>> all = old == null ? new HashMap<>() : new HashMap<>(old);
    all.put(key, stack);
    stacks.set(all);
  }
}
