package dev.ambit.web;

import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import java.lang.reflect.Method;
import java.util.function.Consumer;

/**
 * Learns that a failed request is over.
 *
 * <p>After a dispatch fails, the container may or may not dispatch to an error page, and the
 * Servlet API has no event for "there will be none". Tomcat tells request listeners after the error
 * page. Jetty tells them after each dispatch, but has a completion listener of its own. Elsewhere
 * the error page is given a moment to begin.
 */
enum Container {
  TOMCAT {
    @Override
    void closeAfterErrorHandling(Exchange exchange, ServletRequest original) {
      // Tomcat destroys an async request before its error page. It completes it again afterwards.
      if (exchange.isAsync()) {
        super.closeAfterErrorHandling(exchange, original);
      }
    }
  },

  JETTY {
    @Override
    void closeAfterErrorHandling(Exchange exchange, ServletRequest original) {
      // By reflection, because Jetty hides its own classes from a web application's class loader.
      try {
        Method coreRequest = original.getClass().getMethod("getRequest");
        Class<?> type = coreRequest.getReturnType();
        Consumer<Throwable> listener = failure -> exchange.close();
        type.getMethod("addCompletionListener", type, Consumer.class)
            .invoke(null, coreRequest.invoke(original), listener);
      } catch (ReflectiveOperationException otherVersion) {
        super.closeAfterErrorHandling(exchange, original);
      }
    }
  },

  UNKNOWN;

  /** Recognises the container of a context that is starting, and prepares it. */
  static Container of(ServletContext context) {
    String name = context.getClass().getName();
    if (name.startsWith("org.eclipse.jetty.")) {
      return JETTY;
    }
    return name.startsWith("org.apache.catalina.") && listenTo(context) ? TOMCAT : UNKNOWN;
  }

  private static boolean listenTo(ServletContext context) {
    try {
      context.addListener(new CloseWhenDestroyed());
      return true;
    } catch (IllegalStateException | UnsupportedOperationException alreadyStarted) {
      return false;
    }
  }

  /** Sees to it that an exchange is closed even if no error page follows. */
  void closeAfterErrorHandling(Exchange exchange, ServletRequest original) {
    exchange.closeAfterGrace();
  }

  private static final class CloseWhenDestroyed implements ServletRequestListener {
    @Override
    public void requestDestroyed(ServletRequestEvent event) {
      Exchange exchange = Exchange.of(event.getServletRequest());
      if (exchange != null && !exchange.isAsync()) {
        exchange.close();
      }
    }
  }
}
