package dev.ambit.spring;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ambit.Scope;
import dev.ambit.Scope.CallableOp;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.mock.web.MockFilterChain;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.web.filter.RequestContextFilter;

/** Serves mock requests through the starter's filter and Spring's. */
final class Requests {
  static final ExecutorService POOL = Executors.newCachedThreadPool();

  private Requests() {}

  static <T> T serve(MockHttpServletRequest request, CallableOp<T, Exception> controller)
      throws Exception {
    Filter none = (in, out, chain) -> chain.doFilter(in, out);
    return serve(request, new MockHttpServletResponse(), none, controller);
  }

  static <T> T serve(
      MockHttpServletRequest request,
      MockHttpServletResponse response,
      Filter applications,
      CallableOp<T, Exception> controller)
      throws Exception {
    AtomicReference<T> result = new AtomicReference<>();
    HttpServlet servlet =
        new HttpServlet() {
          @Override
          protected void service(HttpServletRequest in, HttpServletResponse out)
              throws ServletException {
            try {
              result.set(controller.call());
            } catch (Exception e) {
              throw new ServletException(e);
            }
          }
        };
    new MockFilterChain(servlet, new RequestFilter(), applications, new RequestContextFilter())
        .doFilter(request, response);
    return result.get();
  }

  static <T> T onThePool(Callable<T> task) throws Exception {
    return POOL.submit(task).get(60, SECONDS);
  }

  /** Returns a task that will run on the pool, as if the caller had handed it off now. */
  static <T> Callable<T> later(Callable<T> task) {
    Callable<T> bound = Scope.getCurrent().bindCallable(task);
    return () -> onThePool(bound);
  }
}
