package dev.ambit.slf4j;

import dev.ambit.engine.Host;
import dev.ambit.engine.variables.TaskSlot;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The calling task's MDC entries.
 *
 * <p>An instance never changes once a hand-off has shared it, so the first write after one copies a
 * small array, and the next ones change that copy. The map that a log event needs is built by the
 * first event after a write.
 */
final class Tags {
  static {
    Host.link(Host.LINKAGE);
  }

  /** A {@code TaskSlot}; the engine's package comment says why it is not declared as one. */
  private static final Object CURRENT = new TaskSlot();

  private static final Tags NONE = new Tags(new String[0], 0);

  /** Spares the next few keys a longer array. */
  private static final int ROOM = 6;

  /** Up to {@link #end}, keys at even indexes, each followed by its value. */
  private @Nullable String[] entries;

  private int end;

  /** Any thread may fill this: the results are equal, and safely published by a final field. */
  private @Nullable Map<String, @Nullable String> map;

  private Tags(@Nullable String[] entries, int end) {
    this.entries = entries;
    this.end = end;
  }

  private static @Nullable Tags currentIfSet() {
    return (Tags) ((TaskSlot) CURRENT).get();
  }

  private static Tags current() {
    return Objects.requireNonNullElse(currentIfSet(), NONE);
  }

  /** Returns the current entries, as an instance that no other task can see. */
  private static Tags writable() {
    if (((TaskSlot) CURRENT).unshared() instanceof Tags own) {
      own.map = null;
      return own;
    }
    Tags shared = current();
    Tags copy = new Tags(Arrays.copyOf(shared.entries, shared.end + ROOM), shared.end);
    ((TaskSlot) CURRENT).set(copy);
    return copy;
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
    return current().end == 0;
  }

  /** Returns whether there was a write since the last clearing, even if no entry is left. */
  static boolean isSet() {
    return currentIfSet() != null;
  }

  static void put(String key, @Nullable String value) {
    Tags tags = writable();
    int index = tags.indexOf(key);
    if (index < 0) {
      index = tags.end;
      if (index == tags.entries.length) {
        tags.entries = Arrays.copyOf(tags.entries, 2 * index + ROOM);
      }
      tags.entries[index] = key;
      tags.end += 2;
    }
    tags.entries[index + 1] = value;
  }

  static void remove(@Nullable String key) {
    int index = current().indexOf(key);
    if (index >= 0) {
      Tags tags = writable();
      int last = tags.end - 2;
      System.arraycopy(tags.entries, index + 2, tags.entries, index, last - index);
      tags.entries[last] = null;
      tags.entries[last + 1] = null;
      tags.end = last;
    }
  }

  static void setAll(Map<?, ?> source) {
    @Nullable String[] next = new String[2 * source.size()];
    int index = 0;
    for (Map.Entry<?, ?> entry : source.entrySet()) {
      next[index++] = (String) entry.getKey();
      next[index++] = (String) entry.getValue();
    }
    ((TaskSlot) CURRENT).set(new Tags(next, index));
  }

  static void clear() {
    ((TaskSlot) CURRENT).set(null);
  }

  /** Returns the entries as a map that never changes, or null unless {@link #isSet}. */
  static @Nullable Map<String, @Nullable String> snapshot() {
    Tags tags = currentIfSet();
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
    Tags tags = current();
    Map<String, @Nullable String> copy = new HashMap<>();
    for (int index = 0; index < tags.end; index += 2) {
      copy.put(tags.entries[index], tags.entries[index + 1]);
    }
    return copy;
  }

  private int indexOf(@Nullable String key) {
    for (int index = 0; index < end; index += 2) {
      if (Objects.equals(key, entries[index])) {
        return index;
      }
    }
    return -1;
  }
}
