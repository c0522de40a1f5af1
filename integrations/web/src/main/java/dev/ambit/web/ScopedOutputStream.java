package dev.ambit.web;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A response's body, whose listener runs in the request's scope. It notes failed writes. */
final class ScopedOutputStream extends ServletOutputStream {
  private final ServletOutputStream delegate;
  private final Exchange exchange;

  /** A write after the application has closed it fails, although the client may be there. */
  private boolean closed;

  ScopedOutputStream(ServletOutputStream delegate, Exchange exchange) {
    this.delegate = delegate;
    this.exchange = exchange;
  }

  boolean wraps(ServletOutputStream stream) {
    return delegate.equals(stream);
  }

  @Override
  public void setWriteListener(WriteListener listener) {
    delegate.setWriteListener(
        new Listener(requireNonNull(listener, "listener"), exchange.work.caller()));
  }

  @Override
  public boolean isReady() {
    return delegate.isReady();
  }

  @Override
  public void write(int value) throws IOException {
    send(() -> delegate.write(value));
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    send(() -> delegate.write(bytes, offset, length));
  }

  @Override
  public void write(ByteBuffer buffer) throws IOException {
    send(() -> delegate.write(buffer));
  }

  // Jetty encodes text in the response's charset, which the inherited methods would not.
  @Override
  public void print(@Nullable String text) throws IOException {
    send(() -> delegate.print(text));
  }

  @Override
  public void println(@Nullable String text) throws IOException {
    send(() -> delegate.println(text));
  }

  @Override
  public void flush() throws IOException {
    send(() -> delegate.flush());
  }

  @Override
  public void close() throws IOException {
    closed = true;
    delegate.close();
  }

  private void send(RequestOperation.Callback<IOException> write) throws IOException {
    try {
      write.run();
    } catch (IOException failure) {
      if (!closed) {
        exchange.failed(failure);
      }
      throw failure;
    }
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
