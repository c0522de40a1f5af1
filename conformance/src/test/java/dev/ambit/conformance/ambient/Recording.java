package dev.ambit.conformance.ambient;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** A plain stream that remembers what it was sent, and may pass it on. */
final class Recording {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  final PrintStream stream;

  Recording() {
    this(unused -> {});
  }

  Recording(Consumer<byte[]> also) {
    OutputStream both =
        new OutputStream() {
          @Override
          public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
          }

          @Override
          public void write(byte[] all, int offset, int length) {
            bytes.write(all, offset, length);
            also.accept(Arrays.copyOfRange(all, offset, offset + length));
          }
        };
    stream = new PrintStream(both, true, UTF_8);
  }

  static Recording asOut() {
    Recording recording = new Recording();
    System.setOut(recording.stream);
    return recording;
  }

  static Recording asErr() {
    Recording recording = new Recording();
    System.setErr(recording.stream);
    return recording;
  }

  String text() {
    return bytes.toString(UTF_8).replace(System.lineSeparator(), "\n");
  }
}
