package dev.ambit.web;

import dev.ambit.Operation;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Runs each request in an {@link Operation} of its own, and fills its {@link RequestInput}.
 *
 * <p>The operation is started from the root, and is named after the method and the path, without
 * the query or path parameters. Its scope is current in every dispatch of the request (forward,
 * include, error and async), in {@code AsyncContext.start}, and in async, read and write listeners.
 * None of that needs the agent.
 *
 * <p>The filter closes the operation when the response is complete: after the last dispatch, or
 * after the application's {@code onComplete} listeners. Background work then holds it until it is
 * done. A timeout or a client that goes away completes the response, and cancels nothing unless
 * {@link #ABORT_ABANDONED} is set.
 *
 * <p>The filter changes no response. It neither reads nor waits for a body that nobody asked for,
 * and leaves the request's charset and attributes alone.
 *
 * <p>The filter must come first, support async and be mapped to every dispatcher type, as {@link
 * #install} arranges. Meeting it twice in one chain does no harm.
 */
public final class ScopeFilter implements Filter {
  /**
   * The name of an init parameter of the filter or of its context. If it is {@code true}, the
   * filter {@linkplain Operation#abort() aborts} a request's operation when the request times out,
   * after the application's {@code onTimeout} listeners, or when its client is found to have gone.
   */
  public static final String ABORT_ABANDONED = "ambit.abort-abandoned-requests";

  private volatile Container container = new Container();
  private volatile boolean abortsAbandoned;

  /** Creates the filter, for a container or a framework that registers it. */
  public ScopeFilter() {}

  /**
   * Puts the filter in front of every path of a context that is starting, for every dispatcher
   * type. Does nothing if the context already has a filter named after this class.
   *
   * @throws IllegalStateException if the context has already started
   */
  public static void install(ServletContext context) {
    FilterRegistration.Dynamic filter =
        context.addFilter(ScopeFilter.class.getName(), new ScopeFilter());
    if (filter != null) {
      filter.setAsyncSupported(true);
      filter.addMappingForUrlPatterns(EnumSet.allOf(DispatcherType.class), false, "/*");
    }
  }

  @Override
  public void init(FilterConfig config) {
    container = Container.of(config);
    String own = config.getInitParameter(ABORT_ABANDONED);
    abortsAbandoned =
        isTrue(own != null ? own : config.getServletContext().getInitParameter(ABORT_ABANDONED));
  }

  private static boolean isTrue(@Nullable String setting) {
    return switch (setting == null ? "" : setting.strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false", "" -> false;
      default ->
          throw new IllegalArgumentException(
              "The init parameter "
                  + ABORT_ABANDONED
                  + " must be true or false, but is "
                  + setting);
    };
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (request instanceof HttpServletRequest httpRequest
        && response instanceof HttpServletResponse httpResponse) {
      Exchange.dispatch(container, abortsAbandoned, httpRequest, httpResponse, chain);
    } else {
      chain.doFilter(request, response);
    }
  }
}
