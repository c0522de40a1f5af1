package dev.ambit.web;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** The response that the application sees. It hands out a scoped stream, and notes errors. */
final class ScopedResponse extends HttpServletResponseWrapper {
  final HttpServletResponse wrapped;
  final Exchange exchange;

  private boolean forwardReturned;

  ScopedResponse(HttpServletResponse wrapped, Exchange exchange) {
    super(wrapped);
    this.wrapped = wrapped;
    this.exchange = exchange;
  }

  /**
   * Notes that the container is about to end a forward. It ends that of a wrapped response by
   * closing the writer, which changes the headers, so {@link #getWriter} ends it the usual way.
   */
  void forwardReturned() {
    forwardReturned = wrapped == exchange.response;
  }

  /** Undoes that for a container that had no need of the writer, before the next dispatch. */
  void dispatchBegins() {
    forwardReturned = false;
  }

  @Override
  public PrintWriter getWriter() throws IOException {
    if (forwardReturned) {
      forwardReturned = false;
      if (exchange.container.endForward(wrapped)) {
        return new PrintWriter(Writer.nullWriter());
      }
    }
    return super.getWriter();
  }

  @Override
  public ServletOutputStream getOutputStream() throws IOException {
    return exchange.wrappers.around(super.getOutputStream());
  }

  @Override
  public void flushBuffer() throws IOException {
    try {
      super.flushBuffer();
    } catch (IOException failure) {
      exchange.failed(failure);
      throw failure;
    }
  }

  @Override
  public void sendError(int status) throws IOException {
    exchange.errorSent();
    super.sendError(status);
  }

  @Override
  public void sendError(int status, @Nullable String message) throws IOException {
    exchange.errorSent();
    super.sendError(status, message);
  }
}
