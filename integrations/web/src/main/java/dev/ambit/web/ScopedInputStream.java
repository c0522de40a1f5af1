package dev.ambit.web;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A request's body, whose listener runs in the request's scope. */
final class ScopedInputStream extends ServletInputStream {
  private final ServletInputStream delegate;
  private final RequestOperation work;

  ScopedInputStream(ServletInputStream delegate, RequestOperation work) {
    this.delegate = delegate;
    this.work = work;
  }

  boolean wraps(ServletInputStream stream) {
    return delegate.equals(stream);
  }

  @Override
  public void setReadListener(ReadListener listener) {
    delegate.setReadListener(new Listener(requireNonNull(listener, "listener"), work.caller()));
  }

  @Override
  public boolean isFinished() {
    return delegate.isFinished();
  }

  @Override
  public boolean isReady() {
    return delegate.isReady();
  }

  @Override
  public int read() throws IOException {
    return delegate.read();
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return delegate.read(bytes, offset, length);
  }

  @Override
  public int read(ByteBuffer buffer) throws IOException {
    return delegate.read(buffer);
  }

  @Override
  public int readLine(byte[] bytes, int offset, int length) throws IOException {
    return delegate.readLine(bytes, offset, length);
  }

  @Override
  public int available() throws IOException {
    return delegate.available();
  }

  @Override
  public void close() throws IOException {
    delegate.close();
  }

  private record Listener(ReadListener listener, RequestOperation.Caller caller)
      implements ReadListener {
    @Override
    public void onDataAvailable() {
      caller.call(listener::onDataAvailable);
    }

    @Override
    public void onAllDataRead() {
      caller.call(listener::onAllDataRead);
    }

    @Override
    public void onError(Throwable failure) {
      caller.call(() -> listener.onError(failure));
    }
  }
}
