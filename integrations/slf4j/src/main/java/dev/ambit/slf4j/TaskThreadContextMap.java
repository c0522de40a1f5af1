package dev.ambit.slf4j;

import java.util.Map;
import org.apache.logging.log4j.spi.ThreadContextMap;
import org.jspecify.annotations.Nullable;

/** Log4j's {@code ThreadContext} map in task values. It is public for Log4j to construct only. */
public final class TaskThreadContextMap implements ThreadContextMap {
  /** For Log4j. */
  public TaskThreadContextMap() {}

  @Override
  public void put(String key, @Nullable String value) {
    Tags.put(key, value);
  }

  @Override
  public @Nullable String get(String key) {
    return Tags.get(key);
  }

  @Override
  public boolean containsKey(String key) {
    return Tags.contains(key);
  }

  @Override
  public boolean isEmpty() {
    return Tags.isEmpty();
  }

  @Override
  public void remove(String key) {
    Tags.remove(key);
  }

  @Override
  public void clear() {
    Tags.clear();
  }

  @Override
  public Map<String, @Nullable String> getCopy() {
    return Tags.copy();
  }

  @Override
  public @Nullable Map<String, @Nullable String> getImmutableMapOrNull() {
    return Tags.isEmpty() ? null : Tags.snapshot();
  }
}
