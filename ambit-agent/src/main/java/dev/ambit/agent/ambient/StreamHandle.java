package dev.ambit.agent.ambient;

import dev.ambit.agent.weave.InJavaBase;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What {@code System.out} or {@code System.err} holds in one epoch; see {@link Streams}. Each
 * method calls the same method of the stream that it stands for, and takes no lock. So that stream
 * keeps its own encoding and atomicity, a mock sees the call that was made, and a stream that
 * blocks holds up only its own scope.
 */
@SuppressWarnings("AnnotateFormatMethod") // They override methods that are checked already.
@InJavaBase
final class StreamHandle extends PrintStream {
  final boolean isOut;
  final long epoch;

  /** The root's stream in this epoch. */
  final @Nullable PrintStream process;

  private final Delivery unrouted;

  StreamHandle(boolean isOut, long epoch, @Nullable PrintStream process) {
    super(OutputStream.nullOutputStream(), false, Charset.defaultCharset());
    this.isOut = isOut;
    this.epoch = epoch;
    this.process = process;
    this.unrouted = Delivery.direct(process);
  }

  private Delivery deliver() {
    Delivery routed = Streams.route(this);
    return routed == null ? unrouted : routed;
  }

  /** Overrides a method of Java 18, from which writers take their encoding. */
  public Charset charset() {
    try (Delivery to = deliver()) {
      return (Charset) PrintStream.class.getMethod("charset").invoke(to.target());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("PrintStream.charset() failed", e);
    }
  }

  /** An isolated scope cannot close the process's stream. */
  @Override
  public void close() {
    try (Delivery to = deliver()) {
      if (to.toProcess()) {
        to.target().flush();
      } else {
        to.target().close();
      }
    }
  }

  @Override
  public void flush() {
    try (Delivery to = deliver()) {
      to.target().flush();
    }
  }

  @Override
  public boolean checkError() {
    try (Delivery to = deliver()) {
      return to.target().checkError();
    }
  }

  @Override
  public void write(int b) {
    try (Delivery to = deliver()) {
      to.target().write(b);
    }
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try (Delivery to = deliver()) {
      to.target().write(bytes, offset, length);
    }
  }

  @Override
  public void write(byte[] bytes) throws IOException {
    try (Delivery to = deliver()) {
      to.target().write(bytes);
    }
  }

  @Override
  public void writeBytes(byte[] bytes) {
    try (Delivery to = deliver()) {
      to.target().writeBytes(bytes);
    }
  }

  @Override
  public void println() {
    try (Delivery to = deliver()) {
      to.target().println();
    }
  }

  @Override
  public void print(boolean value) {
    try (Delivery to = deliver()) {
      to.target().print(value);
    }
  }

  @Override
  public void print(char value) {
    try (Delivery to = deliver()) {
      to.target().print(value);
    }
  }

  @Override
  public void print(int value) {
    try (Delivery to = deliver()) {
      to.target().print(value);
    }
  }

  @Override
  public void print(long value) {
    try (Delivery to = deliver()) {
      to.target().print(value);
    }
  }

  @Override
  public void print(float value) {
    try (Delivery to = deliver()) {
      to.target().print(value);
    }
  }

  @Override
  public void print(double value) {
    try (Delivery to = deliver()) {
      to.target().print(value);
    }
  }

  @Override
  public void print(char[] value) {
    try (Delivery to = deliver()) {
      to.target().print(value);
    }
  }

  @Override
  public void print(@Nullable String value) {
    try (Delivery to = deliver()) {
      to.target().print(value);
    }
  }

  @Override
  public void print(@Nullable Object value) {
    try (Delivery to = deliver()) {
      to.target().print(value);
    }
  }

  @Override
  public void println(boolean value) {
    try (Delivery to = deliver()) {
      to.target().println(value);
    }
  }

  @Override
  public void println(char value) {
    try (Delivery to = deliver()) {
      to.target().println(value);
    }
  }

  @Override
  public void println(int value) {
    try (Delivery to = deliver()) {
      to.target().println(value);
    }
  }

  @Override
  public void println(long value) {
    try (Delivery to = deliver()) {
      to.target().println(value);
    }
  }

  @Override
  public void println(float value) {
    try (Delivery to = deliver()) {
      to.target().println(value);
    }
  }

  @Override
  public void println(double value) {
    try (Delivery to = deliver()) {
      to.target().println(value);
    }
  }

  @Override
  public void println(char[] value) {
    try (Delivery to = deliver()) {
      to.target().println(value);
    }
  }

  @Override
  public void println(@Nullable String value) {
    try (Delivery to = deliver()) {
      to.target().println(value);
    }
  }

  @Override
  public void println(@Nullable Object value) {
    try (Delivery to = deliver()) {
      to.target().println(value);
    }
  }

  @Override
  public PrintStream printf(String format, @Nullable Object... arguments) {
    try (Delivery to = deliver()) {
      to.target().printf(format, arguments);
    }
    return this;
  }

  @Override
  public PrintStream printf(@Nullable Locale locale, String format, @Nullable Object... arguments) {
    try (Delivery to = deliver()) {
      to.target().printf(locale, format, arguments);
    }
    return this;
  }

  @Override
  public PrintStream format(String format, @Nullable Object... arguments) {
    try (Delivery to = deliver()) {
      to.target().format(format, arguments);
    }
    return this;
  }

  @Override
  public PrintStream format(@Nullable Locale locale, String format, @Nullable Object... arguments) {
    try (Delivery to = deliver()) {
      to.target().format(locale, format, arguments);
    }
    return this;
  }

  @Override
  public PrintStream append(char c) {
    try (Delivery to = deliver()) {
      to.target().append(c);
    }
    return this;
  }

  @Override
  public PrintStream append(@Nullable CharSequence text) {
    try (Delivery to = deliver()) {
      to.target().append(text);
    }
    return this;
  }

  @Override
  public PrintStream append(@Nullable CharSequence text, int start, int end) {
    try (Delivery to = deliver()) {
      to.target().append(text, start, end);
    }
    return this;
  }
}
