package dev.ambit.web;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.Part;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Collection;
import java.util.Enumeration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The request that the application sees. It hands out scoped async contexts and streams, and tells
 * {@link ServletForm} what becomes of the body. Each call reaches the container as it was made.
 */
final class ScopedRequest extends HttpServletRequestWrapper {
  final HttpServletRequest wrapped;
  final Exchange exchange;

  ScopedRequest(HttpServletRequest wrapped, Exchange exchange) {
    super(wrapped);
    this.wrapped = wrapped;
    this.exchange = exchange;
  }

  @Override
  public AsyncContext startAsync() {
    return exchange.cycleBegan(super.startAsync());
  }

  @Override
  public AsyncContext startAsync(ServletRequest request, ServletResponse response) {
    Wrappers wrappers = exchange.wrappers;
    return exchange.cycleBegan(super.startAsync(wrappers.peel(request), wrappers.peel(response)));
  }

  @Override
  public @Nullable AsyncContext getAsyncContext() {
    AsyncContext context = super.getAsyncContext();
    return context == null ? null : exchange.viewOf(context);
  }

  @Override
  public @Nullable RequestDispatcher getRequestDispatcher(String path) {
    RequestDispatcher dispatcher = super.getRequestDispatcher(path);
    return dispatcher != null && exchange.container.filterSeesEveryDispatch()
        ? new Dispatcher(dispatcher, exchange)
        : dispatcher;
  }

  @Override
  public ServletInputStream getInputStream() throws IOException {
    return exchange.wrappers.around(exchange.input.form.takingBody(super::getInputStream));
  }

  @Override
  public BufferedReader getReader() throws IOException {
    return exchange.input.form.takingBody(super::getReader);
  }

  @Override
  public Cookie @Nullable [] getCookies() {
    return exchange.input.<Cookie @Nullable []>parsingHead(super::getCookies);
  }

  @Override
  public @Nullable String getParameter(String name) {
    ServletForm form = exchange.input.form;
    return form.isUndecided() && exchange.container.readsBodyToFind(exchange.request, name)
        ? form.<@Nullable String>parsingParameters(() -> super.getParameter(name))
        : super.getParameter(name);
  }

  @Override
  public String @Nullable [] getParameterValues(String name) {
    return exchange.input.form.<String @Nullable []>parsingParameters(
        () -> super.getParameterValues(name));
  }

  @Override
  public Enumeration<String> getParameterNames() {
    return exchange.input.form.parsingParameters(super::getParameterNames);
  }

  @Override
  public Map<String, String[]> getParameterMap() {
    return exchange.input.form.parsingParameters(super::getParameterMap);
  }

  @Override
  public Collection<Part> getParts() throws IOException, ServletException {
    return exchange.input.form.parsingParts(super::getParts);
  }

  @Override
  public @Nullable Part getPart(String name) throws IOException, ServletException {
    return exchange.input.form.<@Nullable Part>parsingParts(() -> super.getPart(name));
  }

  private record Dispatcher(RequestDispatcher delegate, Exchange exchange)
      implements RequestDispatcher {
    @Override
    public void forward(ServletRequest request, ServletResponse response)
        throws IOException, ServletException {
      run(request, () -> delegate.forward(request, response));
    }

    @Override
    public void include(ServletRequest request, ServletResponse response)
        throws IOException, ServletException {
      run(request, () -> delegate.include(request, response));
    }

    /** The filter would not know a request that the application made up as this exchange's. */
    private void run(ServletRequest request, Exchange.Dispatch dispatch)
        throws IOException, ServletException {
      if (request instanceof HttpServletRequest http
          && Wrappers.innermost(http) == exchange.request) {
        exchange.throughTheRoot(dispatch);
      } else {
        dispatch.run();
      }
    }
  }
}
