package dev.ambit.agent.weave;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** A growing part of a class file, which one thread writes. */
final class Bytes extends ByteArrayOutputStream {
  Bytes(int capacity) {
    super(capacity);
  }

  int length() {
    return count;
  }

  Bytes u1(int value) {
    int at = take(1);
    buf[at] = (byte) value;
    return this;
  }

  Bytes u2(int value) {
    setU2(take(2), value);
    return this;
  }

  Bytes u4(int value) {
    setU4(take(4), value);
    return this;
  }

  void setU2(int at, int value) {
    buf[at] = (byte) (value >> 8);
    buf[at + 1] = (byte) value;
  }

  void setU4(int at, int value) {
    setU2(at, value >> 16);
    setU2(at + 2, value);
  }

  Bytes copy(byte[] source, int from, int to) {
    int at = take(to - from);
    System.arraycopy(source, from, buf, at, to - from);
    return this;
  }

  Bytes copy(Bytes source) {
    return copy(source.buf, 0, source.count);
  }

  private int take(int more) {
    if (count + more > buf.length) {
      buf = Arrays.copyOf(buf, 2 * count + more);
    }
    count += more;
    return count - more;
  }

  /** Returns a count or a size that the format keeps in two bytes. */
  static int atMost65535(int value, String what) {
    if (value > 0xffff) {
      throw new IllegalStateException("with its hooks it has too many " + what);
    }
    return value;
  }
}
