package dev.ambit.agent.weave;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/**
 * The constants that hooks add at the end of a class's pool. One may repeat a constant that the
 * class has already, which is allowed, and spares decoding them all.
 */
final class NewConstants {
  static final int FIELD = 9;
  static final int METHOD = 10;
  private static final int INTEGER = 3;
  private static final int CLASS = 7;
  private static final int STRING = 8;
  private static final int NAME_AND_TYPE = 12;

  final Bytes bytes = new Bytes(512);

  /** The size of the whole pool. */
  int size;

  /** Indexes, by a text or by the tag and the content of any other constant. */
  private final Map<Object, Integer> known = new HashMap<>();

  NewConstants(ConstantPool pool) {
    size = pool.size();
  }

  int text(String text) {
    Integer index = known.get(text);
    if (index != null) {
      return index;
    }
    byte[] encoded = text.getBytes(StandardCharsets.ISO_8859_1);
    bytes.u1(ConstantPool.TEXT);
    if (text.indexOf(0) < 0 && new String(encoded, StandardCharsets.UTF_8).equals(text)) {
      bytes.u2(Bytes.atMost65535(encoded.length, "bytes in a text")).writeBytes(encoded);
    } else {
      try {
        // This is slow to start, so it is kept for the texts that need it.
        new DataOutputStream(bytes).writeUTF(text);
      } catch (IOException tooLong) {
        throw new UncheckedIOException(tooLong);
      }
    }
    return note(text);
  }

  int type(String name) {
    return constant(CLASS, text(name));
  }

  int string(String text) {
    return constant(STRING, text(text));
  }

  int integer(int value) {
    return constant(INTEGER, value);
  }

  int member(int tag, String owner, String name, String descriptor) {
    int nameAndType = constant(NAME_AND_TYPE, text(name) << 16 | text(descriptor));
    return constant(tag, type(owner) << 16 | nameAndType);
  }

  private int constant(int tag, int content) {
    Long key = (long) tag << Integer.SIZE | (content & 0xffffffffL);
    Integer index = known.get(key);
    if (index != null) {
      return index;
    }
    if (tag == CLASS || tag == STRING) {
      bytes.u1(tag).u2(content);
    } else {
      bytes.u1(tag).u4(content);
    }
    return note(key);
  }

  private int note(Object key) {
    known.put(key, size);
    return Bytes.atMost65535(++size, "constants") - 1;
  }
}
