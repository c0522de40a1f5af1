package dev.ambit.agent.weave;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a class file and its constants, of which it decodes only those that are asked for. */
public final class ConstantPool {
  static final int TEXT = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;

  /** The size of each fixed-size entry, by its tag. */
  private static final byte[] SIZES = {
    0, 0, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3
  };

  final byte[] bytes;

  /** Where each constant's tag is. For an unused index it is zero, where no tag can be mistaken. */
  final int[] offsets;

  /** Where the rest of the file begins. */
  final int end;

  private @Nullable String @Nullable [] texts;

  ConstantPool(byte[] classFile) {
    bytes = classFile;
    int[] found = new int[u2(8)];
    int at = 10;
    for (int index = 1; index < found.length; index++) {
      found[index] = at;
      int tag = classFile[at];
      if (tag == TEXT) {
        at += 3 + ((classFile[at + 1] & 0xff) << 8 | (classFile[at + 2] & 0xff));
      } else if (tag < 0 || tag >= SIZES.length || SIZES[tag] == 0) {
        throw new IllegalArgumentException("a constant is of the unknown kind " + tag);
      } else {
        at += SIZES[tag];
        if (tag == LONG || tag == DOUBLE) {
          index++;
        }
      }
    }
    offsets = found;
    end = at;
  }

  /** Encodes an ASCII text for {@link #contains} and {@link #matches}. */
  public static byte[] text(String ascii) {
    return ascii.getBytes(StandardCharsets.ISO_8859_1);
  }

  public int size() {
    return offsets.length;
  }

  /** Returns where a text's bytes begin, after their length, or zero for any other constant. */
  public int startOfText(int index) {
    return bytes[offsets[index]] == TEXT ? offsets[index] + 3 : 0;
  }

  /** Returns whether this is one of the texts. */
  public boolean contains(byte[] text) {
    for (int at : offsets) {
      if (bytes[at + 2] == (byte) text.length
          && bytes[at] == TEXT
          && u2(at + 1) == text.length
          && matches(at + 3, text)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the file has these bytes at an offset, from which there must be as many. */
  public boolean matches(int at, byte[] text) {
    return bytes[at] == text[0] && Arrays.equals(bytes, at, at + text.length, text, 0, text.length);
  }

  public int u2(int at) {
    return (bytes[at] & 0xff) << 8 | (bytes[at + 1] & 0xff);
  }

  int u4(int at) {
    return u2(at) << 16 | u2(at + 2);
  }

  /** Returns the text whose index is at an offset. */
  String textAt(int at) {
    if (texts == null) {
      texts = new String[offsets.length];
    }
    int index = u2(at);
    String text = texts[index];
    if (text == null) {
      text = decode(offsets[index] + 1);
      texts[index] = text;
    }
    return text;
  }

  private String decode(int at) {
    String text = new String(bytes, at + 2, u2(at), StandardCharsets.UTF_8);
    try {
      // A class file's encoding is not UTF-8 for a few characters, and its own decoder is slow.
      return text.indexOf(0xfffd) < 0
          ? text
          : new DataInputStream(new ByteArrayInputStream(bytes, at, u2(at) + 2)).readUTF();
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  /** Returns the name of the class whose index is at an offset. */
  String classAt(int at) {
    return textAt(offsets[u2(at)] + 1);
  }

  // The parts of the field or method whose index is at an offset.

  String ownerAt(int at) {
    return classAt(offsets[u2(at)] + 1);
  }

  String nameAt(int at) {
    return textAt(offsets[u2(offsets[u2(at)] + 3)] + 1);
  }

  String descriptorAt(int at) {
    return textAt(offsets[u2(offsets[u2(at)] + 3)] + 3);
  }
}
