package dev.ambit.engine.variables;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tables that are copied on write, as task values and inherited values are.
 *
 * <p>One of the usual size is a plain table of {@link Boxes}. One that outgrows that becomes a
 * directory of smaller ones, chosen by the hash's highest bits, so that a write copies one short
 * path. A directory's places hold boxes too, of a key that no variable has, so {@link Boxes#first}
 * may be used on either kind.
 */
public final class BoxTree {
  private static final int LARGEST_PLAIN = 64;
  private static final int BITS = 4;
  private static final int WIDTH = 1 << BITS;
  private static final int TOP = Integer.SIZE - BITS;
  private static final Key BRANCH = Key.ofNoVariable();
  private static final Box EMPTY = new Box(BRANCH, Boxes.NONE);

  private BoxTree() {}

  public static @Nullable Box find(@Nullable Box[] table, Key key) {
    Box first = Boxes.first(table, key, key.hash);
    if (first != null) {
      return first;
    }
    for (int shift = TOP; isDirectory(table); shift -= BITS) {
      table = branch(table, indexOf(key, shift));
    }
    return Boxes.find(table, key);
  }

  /** Returns a table in which the key has the given box, or none. The original is unchanged. */
  public static @Nullable Box[] with(@Nullable Box[] table, Key key, @Nullable Box box) {
    return with(table, key, box, TOP);
  }

  private static @Nullable Box[] with(
      @Nullable Box[] table, Key key, @Nullable Box box, int shift) {
    if (isDirectory(table)) {
      return withInBranch(table, key, box, shift);
    }
    @Nullable Box[] next = Boxes.with(table, key, box);
    return next.length <= LARGEST_PLAIN || shift < 0 ? next : split(next, shift);
  }

  private static @Nullable Box[] withInBranch(
      @Nullable Box[] directory, Key key, @Nullable Box box, int shift) {
    int index = indexOf(key, shift);
    @Nullable Box[] old = branch(directory, index);
    @Nullable Box[] changed = with(old, key, box, shift - BITS);
    if (changed == old) {
      return directory;
    }
    @Nullable Box[] copy = directory.clone();
    copy[index] = changed == Boxes.NONE ? EMPTY : new Box(BRANCH, changed);
    for (Box place : copy) {
      if (place != EMPTY) {
        return copy;
      }
    }
    return Boxes.NONE;
  }

  private static @Nullable Box[] split(@Nullable Box[] plain, int shift) {
    @Nullable Box[] directory = new Box[WIDTH];
    Arrays.fill(directory, EMPTY);
    for (Box box : plain) {
      if (box != null) {
        directory = with(directory, box.key, box, shift);
      }
    }
    return directory;
  }

  private static boolean isDirectory(@Nullable Box[] table) {
    Box first = table.length == WIDTH ? table[0] : null;
    return first != null && first.key == BRANCH;
  }

  private static int indexOf(Key key, int shift) {
    return (key.hash >>> shift) & (WIDTH - 1);
  }

  private static @Nullable Box[] branch(@Nullable Box[] directory, int index) {
    return (Box[]) Objects.requireNonNull(Objects.requireNonNull(directory[index]).constant());
  }
}
