package dev.ambit.engine;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tables that are copied on write, as task values and inherited values are.
 *
 * <p>One of the usual size is a plain table of {@link Bindings}. One that outgrows that becomes a
 * directory of smaller ones, chosen by the hash's highest bits, so that a write copies one short
 * path. A directory's places hold bindings too, of a key that no variable has, so {@link
 * Bindings#first} may be used on either kind.
 */
final class BindingTree {
  private static final int LARGEST_PLAIN = 64;
  private static final int BITS = 4;
  private static final int WIDTH = 1 << BITS;
  private static final int TOP = Integer.SIZE - BITS;
  private static final Key BRANCH = Key.ofNoVariable();
  private static final Binding EMPTY = new Binding(BRANCH, Bindings.NONE);

  private BindingTree() {}

  static @Nullable Binding find(@Nullable Binding[] table, Key key) {
    Binding first = Bindings.first(table, key, key.hash);
    if (first != null) {
      return first;
    }
    for (int shift = TOP; isDirectory(table); shift -= BITS) {
      table = branch(table, indexOf(key, shift));
    }
    return Bindings.find(table, key);
  }

  /** Returns a table in which the key has the given binding, or none. The original is unchanged. */
  static @Nullable Binding[] with(@Nullable Binding[] table, Key key, @Nullable Binding binding) {
    return with(table, key, binding, TOP);
  }

  private static @Nullable Binding[] with(
      @Nullable Binding[] table, Key key, @Nullable Binding binding, int shift) {
    if (isDirectory(table)) {
      return withInBranch(table, key, binding, shift);
    }
    @Nullable Binding[] next = Bindings.with(table, key, binding);
    return next.length <= LARGEST_PLAIN || shift < 0 ? next : split(next, shift);
  }

  private static @Nullable Binding[] withInBranch(
      @Nullable Binding[] directory, Key key, @Nullable Binding binding, int shift) {
    int index = indexOf(key, shift);
    @Nullable Binding[] old = branch(directory, index);
    @Nullable Binding[] changed = with(old, key, binding, shift - BITS);
    if (changed == old) {
      return directory;
    }
    @Nullable Binding[] copy = directory.clone();
    copy[index] = changed == Bindings.NONE ? EMPTY : new Binding(BRANCH, changed);
    for (Binding place : copy) {
      if (place != EMPTY) {
        return copy;
      }
    }
    return Bindings.NONE;
  }

  private static @Nullable Binding[] split(@Nullable Binding[] plain, int shift) {
    @Nullable Binding[] directory = new Binding[WIDTH];
    Arrays.fill(directory, EMPTY);
    for (Binding binding : plain) {
      if (binding != null) {
        directory = with(directory, binding.key, binding, shift);
      }
    }
    return directory;
  }

  private static boolean isDirectory(@Nullable Binding[] table) {
    Binding first = table.length == WIDTH ? table[0] : null;
    return first != null && first.key == BRANCH;
  }

  private static int indexOf(Key key, int shift) {
    return (key.hash >>> shift) & (WIDTH - 1);
  }

  private static @Nullable Binding[] branch(@Nullable Binding[] directory, int index) {
    return (Binding[]) Objects.requireNonNull(Objects.requireNonNull(directory[index]).constant());
  }
}
