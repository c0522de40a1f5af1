package dev.ambit.engine;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Hash tables of bindings: arrays whose length is a power of two, probed linearly. */
final class Bindings {
  static final @Nullable Binding[] NONE = new Binding[1];
  static final int SMALLEST = 8;

  private Bindings() {}

  /** Returns the key's binding if no other has taken its place. */
  static @Nullable Binding first(@Nullable Binding[] table, Object key, int hash) {
    Binding binding = table[hash & (table.length - 1)];
    return binding != null && binding.key == key ? binding : null;
  }

  static @Nullable Binding find(@Nullable Binding[] table, Key key) {
    Binding first = first(table, key, key.hash);
    if (first != null) {
      return first;
    }
    int index = indexOf(table, key);
    return index < 0 ? null : table[index];
  }

  private static int indexOf(@Nullable Binding[] table, Key key) {
    int mask = table.length - 1;
    for (int probe = 0; probe <= mask; probe++) {
      int index = (key.hash + probe) & mask;
      Binding binding = table[index];
      if (binding == null) {
        break;
      }
      if (binding.key == key) {
        return index;
      }
    }
    return -1;
  }

  /** Returns a table in which the key has the given binding, or none. The original is unchanged. */
  static @Nullable Binding[] with(@Nullable Binding[] table, Key key, @Nullable Binding binding) {
    Binding atHome = table[key.hash & (table.length - 1)];
    if (binding != null && table.length <= SMALLEST && (atHome == null || atHome.key == key)) {
      // A small table may fill up, as searching all of it takes no time. Its length is a constant
      // here, so the compiler copies it in line.
      @Nullable Binding[] copy =
          table.length == SMALLEST ? Arrays.copyOf(table, SMALLEST) : new Binding[SMALLEST];
      copy[key.hash & (SMALLEST - 1)] = binding;
      return copy;
    }
    int index = indexOf(table, key);
    if (index < 0 && binding == null) {
      return table;
    }
    if (index >= 0 && binding != null) {
      @Nullable Binding[] copy = table.clone();
      copy[index] = binding;
      return copy;
    }
    return rebuild(table, key, binding);
  }

  /** As {@link #with}, into a table at most half full, and without the dropped variables. */
  static @Nullable Binding[] rebuild(
      @Nullable Binding[] table, Key key, @Nullable Binding binding) {
    int count = binding == null ? 0 : 1;
    for (Binding old : table) {
      if (old != null && old.key != key && !old.key.isDropped()) {
        count++;
      }
    }
    if (count == 0) {
      return NONE;
    }
    @Nullable Binding[] next =
        new Binding[Math.max(SMALLEST, Integer.highestOneBit(4 * count - 1))];
    for (Binding old : table) {
      if (old != null && old.key != key && !old.key.isDropped()) {
        insert(next, old);
      }
    }
    if (binding != null) {
      insert(next, binding);
    }
    return next;
  }

  /** Adds to a table that has room and that no other thread can see. */
  static void insert(@Nullable Binding[] table, Binding binding) {
    int mask = table.length - 1;
    int index = binding.key.hash & mask;
    while (table[index] != null) {
      index = (index + 1) & mask;
    }
    table[index] = binding;
  }
}
