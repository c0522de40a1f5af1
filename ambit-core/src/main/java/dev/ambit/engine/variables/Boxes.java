package dev.ambit.engine.variables;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Hash tables of boxes: arrays whose length is a power of two, probed linearly. */
public final class Boxes {
  @SuppressWarnings("MutablePublicArray") // Public only to the engine, which never writes it.
  public static final @Nullable Box[] NONE = new Box[1];

  static final int SMALLEST = 8;

  private Boxes() {}

  /** Returns the key's box if no other has taken its place. */
  static @Nullable Box first(@Nullable Box[] table, Object key, int hash) {
    Box box = table[hash & (table.length - 1)];
    return box != null && box.key == key ? box : null;
  }

  static @Nullable Box find(@Nullable Box[] table, Key key) {
    Box first = first(table, key, key.hash);
    if (first != null) {
      return first;
    }
    int index = indexOf(table, key);
    return index < 0 ? null : table[index];
  }

  private static int indexOf(@Nullable Box[] table, Key key) {
    int mask = table.length - 1;
    for (int probe = 0; probe <= mask; probe++) {
      int index = (key.hash + probe) & mask;
      Box box = table[index];
      if (box == null) {
        break;
      }
      if (box.key == key) {
        return index;
      }
    }
    return -1;
  }

  /** Returns a table in which the key has the given box, or none. The original is unchanged. */
  static @Nullable Box[] with(@Nullable Box[] table, Key key, @Nullable Box box) {
    if (box != null && isSmallWithRoom(table, key)) {
      // A small table may fill up, as searching all of it takes no time. Its length is a constant
      // here, so the compiler copies it in line.
      @Nullable Box[] copy =
          table.length == SMALLEST ? Arrays.copyOf(table, SMALLEST) : new Box[SMALLEST];
      copy[key.hash & (SMALLEST - 1)] = box;
      return copy;
    }
    int index = indexOf(table, key);
    if (index < 0 && box == null) {
      return table;
    }
    if (index >= 0 && box != null) {
      @Nullable Box[] copy = table.clone();
      copy[index] = box;
      return copy;
    }
    return rebuild(table, key, box);
  }

  private static boolean isSmallWithRoom(@Nullable Box[] table, Key key) {
    Box atHome = table[key.hash & (table.length - 1)];
    return table.length <= SMALLEST && (atHome == null || atHome.key == key);
  }

  /** Puts a box in a table that no one else can see, if that takes no search. */
  static boolean putInPlace(@Nullable Box[] table, Box box) {
    boolean fits = table != NONE && isSmallWithRoom(table, box.key);
    if (fits) {
      table[box.key.hash & (SMALLEST - 1)] = box;
    }
    return fits;
  }

  /** As {@link #with}, into a table at most half full, and without the dropped variables. */
  static @Nullable Box[] rebuild(@Nullable Box[] table, Key key, @Nullable Box box) {
    int count = box == null ? 0 : 1;
    for (Box old : table) {
      if (old != null && old.key != key && !old.key.isDropped()) {
        count++;
      }
    }
    if (count == 0) {
      return NONE;
    }
    @Nullable Box[] next = new Box[Math.max(SMALLEST, Integer.highestOneBit(4 * count - 1))];
    for (Box old : table) {
      if (old != null && old.key != key && !old.key.isDropped()) {
        insert(next, old);
      }
    }
    if (box != null) {
      insert(next, box);
    }
    return next;
  }

  /** Adds to a table that has room and that no other thread can see. */
  static void insert(@Nullable Box[] table, Box box) {
    int mask = table.length - 1;
    int index = box.key.hash & mask;
    while (table[index] != null) {
      index = (index + 1) & mask;
    }
    table[index] = box;
  }
}
