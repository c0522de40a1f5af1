package dev.ambit.spring;

import dev.ambit.Scope;
import dev.ambit.web.ScopeFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.core.PriorityOrdered;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** Runs each servlet request as an operation, and each of its dispatches under a lease. */
final class RequestFilter implements Filter {
  private final ScopeFilter operations = new ScopeFilter();

  /** Its priority puts it ahead of the filters that ask for the highest precedence. */
  static final class Registration extends FilterRegistrationBean<RequestFilter>
      implements PriorityOrdered {
    Registration(boolean abortsAbandoned) {
      super(new RequestFilter());
      setName(ScopeFilter.class.getName());
      setOrder(HIGHEST_PRECEDENCE);
      setDispatcherTypes(EnumSet.allOf(DispatcherType.class));
      if (abortsAbandoned) {
        addInitParameter(ScopeFilter.ABORT_ABANDONED, "true");
      }
    }
  }

  @Override
  public void init(FilterConfig config) {
    operations.init(config);
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    // A RequestContextListener has run before any filter, and so in the root.
    Scope root = Scope.getRootScope();
    RequestAttributes listeners =
        Scope.getCurrent() == root
            ? RequestContextHolder.getRequestAttributes()
            : root.call(RequestContextHolder::getRequestAttributes);
    operations.doFilter(
        request,
        response,
        (scoped, scopedResponse) -> dispatch(scoped, scopedResponse, chain, listeners));
  }

  private static void dispatch(
      ServletRequest request,
      ServletResponse response,
      FilterChain chain,
      @Nullable RequestAttributes listeners)
      throws IOException, ServletException {
    Dispatch outer = Dispatch.current();
    if (!(request instanceof HttpServletRequest http)
        || (outer != null && outer.isOnThisThread())) {
      chain.doFilter(request, response);
      return;
    }
    OperationBeans.shareWithNestedOperations();
    // An asynchronous dispatch may bring the wrappers of the one before it.
    RequestLease lease = RequestLease.under(http);
    if (lease == null) {
      lease = new RequestLease(http);
      http = lease.request();
    } else {
      lease.resume();
    }
    Dispatch dispatch = Dispatch.begin(lease);
    try {
      RequestContextHolder.setRequestAttributes(listeners);
      chain.doFilter(http, response);
    } finally {
      dispatch.returned();
      lease.releaseWhenComplete();
    }
  }
}
