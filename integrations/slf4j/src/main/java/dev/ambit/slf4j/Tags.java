package dev.ambit.slf4j;

import dev.ambit.TaskLocal;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The calling task's MDC entries.
 *
 * <p>An instance never changes, so a hand-off or a queued log event shares it for nothing. A write
 * copies one small array; the map that a log event needs is built once, by the first event.
 */
final class Tags {
  private static final TaskLocal<Tags> CURRENT = new TaskLocal<>();
  private static final Tags NONE = new Tags(new String[0]);

  /** Keys at even indexes, each followed by its value. */
  private final @Nullable String[] entries;

  /** Any thread may fill this: the results are equal, and safely published by a final field. */
  private @Nullable Map<String, @Nullable String> map;

  private Tags(@Nullable String[] entries) {
    this.entries = entries;
  }

  private static Tags current() {
    return Objects.requireNonNullElse(CURRENT.get(), NONE);
  }

  private static void replace(@Nullable String[] entries) {
    CURRENT.set(entries.length == 0 ? NONE : new Tags(entries));
  }

  static @Nullable String get(@Nullable String key) {
    Tags tags = current();
    int index = tags.indexOf(key);
    return index < 0 ? null : tags.entries[index + 1];
  }

  static boolean contains(String key) {
    return current().indexOf(key) >= 0;
  }

  static boolean isEmpty() {
    return current() == NONE;
  }

  /** Returns whether there was a write since the last clearing, even if no entry is left. */
  static boolean isSet() {
    return CURRENT.get() != null;
  }

  static void put(String key, @Nullable String value) {
    Tags tags = current();
    int length = tags.entries.length;
    int found = tags.indexOf(key);
    int index = found < 0 ? length : found;
    @Nullable String[] next = Arrays.copyOf(tags.entries, found < 0 ? length + 2 : length);
    next[index] = key;
    next[index + 1] = value;
    replace(next);
  }

  static void remove(@Nullable String key) {
    Tags tags = current();
    int index = tags.indexOf(key);
    if (index >= 0) {
      @Nullable String[] next = Arrays.copyOf(tags.entries, tags.entries.length - 2);
      System.arraycopy(tags.entries, index + 2, next, index, next.length - index);
      replace(next);
    }
  }

  static void setAll(Map<?, ?> source) {
    @Nullable String[] next = new String[2 * source.size()];
    int index = 0;
    for (Map.Entry<?, ?> entry : source.entrySet()) {
      next[index++] = (String) entry.getKey();
      next[index++] = (String) entry.getValue();
    }
    replace(next);
  }

  static void clear() {
    CURRENT.remove();
  }

  /** Returns the entries as a map that never changes, or null unless {@link #isSet}. */
  static @Nullable Map<String, @Nullable String> snapshot() {
    Tags tags = CURRENT.get();
    if (tags == null) {
      return null;
    }
    Map<String, @Nullable String> map = tags.map;
    if (map == null) {
      // Logback's receivers refuse to deserialise most other kinds of map.
      map = Collections.unmodifiableMap(copy());
      tags.map = map;
    }
    return map;
  }

  /** Returns the entries as a map that the caller may change. */
  static Map<String, @Nullable String> copy() {
    @Nullable String[] entries = current().entries;
    Map<String, @Nullable String> copy = new HashMap<>();
    for (int index = 0; index < entries.length; index += 2) {
      copy.put(entries[index], entries[index + 1]);
    }
    return copy;
  }

  private int indexOf(@Nullable String key) {
    for (int index = 0; index < entries.length; index += 2) {
      if (Objects.equals(key, entries[index])) {
        return index;
      }
    }
    return -1;
  }
}
