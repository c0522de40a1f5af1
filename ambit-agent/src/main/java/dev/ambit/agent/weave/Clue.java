package dev.ambit.agent.weave;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Texts whose presence in a constant pool makes a class worth a closer look. A rewriter keeps its
 * clues in constants and asks {@link ClassFile#has}. One pass over the pool finds them all.
 */
public final class Clue {
  private static final int BUCKETS = 64;

  /** One text, in a list that is never changed. */
  @SuppressWarnings("ArrayRecordComponent") // Never written or compared.
  private record Text(byte[] text, int clue, @Nullable Text next) {}

  /**
   * A text to find inside others, in a list that is never changed.
   *
   * @param skips for each byte, how far the search moves on when it is under the text's end
   */
  @SuppressWarnings("ArrayRecordComponent") // Never written or compared.
  private record Part(byte[] text, int[] skips, int clue, @Nullable Part next) {}

  // All are written under the class's lock, and the count last.
  /** The whole texts, by their length. */
  private static final @Nullable Text[] WHOLE = new Text[BUCKETS];

  private static @Nullable Part parameters;

  /** The endings, by their last letter. */
  private static final @Nullable Text[] ENDINGS = new Text[BUCKETS];

  private static volatile int count;

  final int index = count;

  private Clue() {
    if (index == Long.SIZE) {
      throw new IllegalStateException("There are more clues than bits");
    }
  }

  /** Is found in a class that has exactly one of these names, descriptors or strings. */
  public static synchronized Clue anyOf(String... texts) {
    Clue clue = new Clue();
    for (String text : texts) {
      int bucket = text.length() % BUCKETS;
      WHOLE[bucket] = new Text(ConstantPool.text(text), clue.index, WHOLE[bucket]);
    }
    count = clue.index + 1;
    return clue;
  }

  /** Is found in a class that has a name, descriptor or string with one of these endings. */
  public static synchronized Clue endingIn(String... endings) {
    Clue clue = new Clue();
    for (String ending : endings) {
      int bucket = ending.charAt(ending.length() - 1) % BUCKETS;
      ENDINGS[bucket] = new Text(ConstantPool.text(ending), clue.index, ENDINGS[bucket]);
    }
    count = clue.index + 1;
    return clue;
  }

  /** Is found in a class that declares or calls a method with this type in its descriptor. */
  public static synchronized Clue inDescriptor(String className) {
    Clue clue = new Clue();
    byte[] text = ConstantPool.text("L" + className + ";");
    int[] skips = new int[256];
    Arrays.fill(skips, text.length);
    for (int i = 0; i < text.length - 1; i++) {
      skips[text[i]] = text.length - 1 - i;
    }
    parameters = new Part(text, skips, clue.index, parameters);
    count = clue.index + 1;
    return clue;
  }

  static int count() {
    return count;
  }

  /** Returns a bit for each clue that a class file has. */
  static long findAll(ConstantPool pool) {
    byte[] bytes = pool.bytes;
    long found = 0;
    for (int entry : pool.offsets) {
      if (bytes[entry] != ConstantPool.TEXT) {
        continue;
      }
      int length = (bytes[entry + 1] & 0xff) << 8 | (bytes[entry + 2] & 0xff);
      int start = entry + 3;
      int end = start + length;
      for (Text it = WHOLE[length % BUCKETS]; it != null; it = it.next) {
        if (it.text.length == length && pool.matches(start, it.text)) {
          found |= 1L << it.clue;
        }
      }
      for (Text it = ENDINGS[bytes[end - 1] & (BUCKETS - 1)]; it != null; it = it.next) {
        if (it.text.length <= length && pool.matches(end - it.text.length, it.text)) {
          found |= 1L << it.clue;
        }
      }
      for (Part it = parameters; it != null && bytes[start] == '('; it = it.next) {
        for (int last = start + it.text.length; last < end; last += it.skips[bytes[last] & 0xff]) {
          if (bytes[last] == ';' && pool.matches(last + 1 - it.text.length, it.text)) {
            found |= 1L << it.clue;
          }
        }
      }
    }
    return found;
  }
}
