package dev.ambit.web;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.Part;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The request that the application sees. It hands out scoped async contexts and streams, and takes
 * turns with {@link ServletInput} at whatever the container parses on first use.
 */
final class ScopedRequest extends HttpServletRequestWrapper {
  private final Exchange exchange;
  private @Nullable ScopedInputStream body;

  private ScopedRequest(HttpServletRequest request, Exchange exchange) {
    super(request);
    this.exchange = exchange;
  }

  static ServletRequest wrap(ServletRequest request, Exchange exchange) {
    for (ServletRequest layer = request;
        layer instanceof ServletRequestWrapper wrapper;
        layer = wrapper.getRequest()) {
      if (layer instanceof ScopedRequest scoped && scoped.exchange == exchange) {
        return request;
      }
    }
    return request instanceof HttpServletRequest http ? new ScopedRequest(http, exchange) : request;
  }

  @Override
  public AsyncContext startAsync() {
    return exchange.beginCycle(super.startAsync());
  }

  @Override
  public AsyncContext startAsync(ServletRequest request, ServletResponse response) {
    return exchange.beginCycle(super.startAsync(request, response));
  }

  @Override
  public @Nullable AsyncContext getAsyncContext() {
    AsyncContext context = super.getAsyncContext();
    return context == null ? null : exchange.viewOf(context);
  }

  @Override
  public ServletInputStream getInputStream() throws IOException {
    ServletInputStream stream = exchange.input.takingBody(super::getInputStream);
    if (body == null || !body.wraps(stream)) {
      body = new ScopedInputStream(stream, exchange.scope);
    }
    return body;
  }

  @Override
  public BufferedReader getReader() throws IOException {
    return exchange.input.takingBody(super::getReader);
  }

  @Override
  public Cookie @Nullable [] getCookies() {
    return exchange.input.<Cookie @Nullable [], RuntimeException>exclusively(super::getCookies);
  }

  @Override
  public @Nullable String getParameter(String name) {
    parseParameters();
    return super.getParameter(name);
  }

  @Override
  public String @Nullable [] getParameterValues(String name) {
    parseParameters();
    return super.getParameterValues(name);
  }

  @Override
  public Enumeration<String> getParameterNames() {
    parseParameters();
    return super.getParameterNames();
  }

  @Override
  public Map<String, String[]> getParameterMap() {
    return exchange.input.parsingBody(super::getParameterMap);
  }

  private void parseParameters() {
    if (!exchange.input.isParsed()) {
      exchange.input.parsingBody(super::getParameterNames);
    }
  }

  @Override
  public Collection<Part> getParts() throws IOException, ServletException {
    List<Part> parts = new ArrayList<>();
    for (Part part : exchange.input.parts((HttpServletRequest) getRequest())) {
      parts.add(new KeptPart(part, exchange.input));
    }
    return parts;
  }

  @Override
  public @Nullable Part getPart(String name) throws IOException, ServletException {
    return getParts().stream().filter(part -> name.equals(part.getName())).findFirst().orElse(null);
  }
}
