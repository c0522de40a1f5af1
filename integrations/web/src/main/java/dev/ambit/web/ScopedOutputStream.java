package dev.ambit.web;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A response's body, whose listener runs in the request's scope. */
final class ScopedOutputStream extends ServletOutputStream {
  private final ServletOutputStream delegate;
  private final RequestOperation work;

  ScopedOutputStream(ServletOutputStream delegate, RequestOperation work) {
    this.delegate = delegate;
    this.work = work;
  }

  boolean wraps(ServletOutputStream stream) {
    return delegate.equals(stream);
  }

  @Override
  public void setWriteListener(WriteListener listener) {
    delegate.setWriteListener(new Listener(requireNonNull(listener, "listener"), work.caller()));
  }

  @Override
  public boolean isReady() {
    return delegate.isReady();
  }

  @Override
  public void write(int value) throws IOException {
    delegate.write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    delegate.write(bytes, offset, length);
  }

  @Override
  public void write(ByteBuffer buffer) throws IOException {
    delegate.write(buffer);
  }

  // Jetty encodes text in the response's charset, which the inherited methods would not.
  @Override
  public void print(@Nullable String text) throws IOException {
    delegate.print(text);
  }

  @Override
  public void println(@Nullable String text) throws IOException {
    delegate.println(text);
  }

  @Override
  public void flush() throws IOException {
    delegate.flush();
  }

  @Override
  public void close() throws IOException {
    delegate.close();
  }

  private record Listener(WriteListener listener, RequestOperation.Caller caller)
      implements WriteListener {
    @Override
    public void onWritePossible() {
      caller.call(listener::onWritePossible);
    }

    @Override
    public void onError(Throwable failure) {
      caller.call(() -> listener.onError(failure));
    }
  }
}
