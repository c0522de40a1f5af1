package dev.ambit.web;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The response that the application sees. It hands out a scoped stream, and notes errors. */
final class ScopedResponse extends HttpServletResponseWrapper {
  private final Exchange exchange;
  private @Nullable ScopedOutputStream body;

  private ScopedResponse(HttpServletResponse response, Exchange exchange) {
    super(response);
    this.exchange = exchange;
  }

  static ServletResponse wrap(ServletResponse response, Exchange exchange) {
    for (ServletResponse layer = response;
        layer instanceof ServletResponseWrapper wrapper;
        layer = wrapper.getResponse()) {
      if (layer instanceof ScopedResponse scoped && scoped.exchange == exchange) {
        return response;
      }
    }
    return response instanceof HttpServletResponse http
        ? new ScopedResponse(http, exchange)
        : response;
  }

  @Override
  public ServletOutputStream getOutputStream() throws IOException {
    ServletOutputStream stream = super.getOutputStream();
    if (body == null || !body.wraps(stream)) {
      body = new ScopedOutputStream(stream, exchange.scope);
    }
    return body;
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
