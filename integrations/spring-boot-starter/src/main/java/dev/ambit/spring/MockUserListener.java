package dev.ambit.spring;

import dev.ambit.Scope;
import org.springframework.core.Ordered;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;
import org.springframework.util.ClassUtils;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/**
 * Runs a test method that has a user, as {@code @WithMockUser} gives it, in a scope, so that the
 * user follows the test's hand-offs as it would a request's. Other tests stay in the root.
 */
final class MockUserListener implements TestExecutionListener, Ordered {
  private static final String ENTRY = MockUserListener.class.getName();
  private static final boolean HAS_SECURITY =
      isPresent("org.springframework.security.core.context.SecurityContextHolder");
  private static final boolean HAS_WEB =
      isPresent("org.springframework.web.context.request.RequestContextHolder");

  private static boolean isPresent(String className) {
    return ClassUtils.isPresent(className, MockUserListener.class.getClassLoader());
  }

  /** After Spring Security's listener, which sets the user. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public void beforeTestExecution(TestContext test) {
    if (Scope.isAgentActive()
        && HAS_SECURITY
        && Scope.getCurrent() == Scope.getRootScope()
        && SecurityContextHolder.getContext().getAuthentication() != null) {
      // No new scope starts with a request of the root's, so the mock one is taken along.
      RequestAttributes request = HAS_WEB ? RequestContextHolder.getRequestAttributes() : null;
      var user = SecurityContextHolder.getContext();
      test.setAttribute(ENTRY, new Scope().enter());
      SecurityContextHolder.setContext(user);
      if (request != null) {
        RequestContextHolder.setRequestAttributes(request);
      }
    }
  }

  @Override
  public void afterTestExecution(TestContext test) {
    if (test.removeAttribute(ENTRY) instanceof Scope.Entry entry) {
      entry.close();
    }
  }
}
