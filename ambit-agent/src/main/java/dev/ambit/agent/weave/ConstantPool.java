package dev.ambit.agent.weave;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Walks the texts of a class file's constant pool, without decoding or allocating any. */
public final class ConstantPool {
  private static final int TEXT = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;

  /** The size of each fixed-size entry, by its tag. */
  private static final byte[] SIZES = {
    0, 0, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3
  };

  private final byte[] classFile;
  private int remaining;
  private int next = 10;

  // The current text's bytes.
  public int start;
  public int end;

  public ConstantPool(byte[] classFile) {
    this.classFile = classFile;
    this.remaining = unsignedShort(8) - 1;
  }

  /** Encodes an ASCII text for {@link #matches}. */
  public static byte[] text(String ascii) {
    return ascii.getBytes(StandardCharsets.ISO_8859_1);
  }

  public boolean nextText() {
    while (remaining-- > 0) {
      int tag = classFile[next];
      if (tag == TEXT) {
        start = next + 3;
        end = start + unsignedShort(next + 1);
        next = end;
        return true;
      }
      next += SIZES[tag];
      if (tag == LONG || tag == DOUBLE) {
        remaining--;
      }
    }
    return false;
  }

  /** Returns whether the current text has the given bytes at an offset in the file. */
  public boolean matches(int offset, byte[] text) {
    return offset + text.length <= end
        && classFile[offset] == text[0]
        && Arrays.equals(classFile, offset, offset + text.length, text, 0, text.length);
  }

  private int unsignedShort(int offset) {
    return (classFile[offset] & 0xff) << 8 | (classFile[offset + 1] & 0xff);
  }
}
