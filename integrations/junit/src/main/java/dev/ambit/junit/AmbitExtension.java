package dev.ambit.junit;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Gives each class and each test an {@linkplain dev.ambit.Ambient#isolate() isolated} {@link
 * dev.ambit.Operation}. Register it with {@link Scoped}, or through JUnit's auto-detection. Without
 * Ambit's agent, tests fail with an error that names the flag.
 *
 * <p>A test's constructor, set-up, body and tear-down share its scope, as do the per-test callbacks
 * of extensions registered after this one. It starts with what the {@code BeforeAll} methods of its
 * class and enclosing classes set. A dynamic test starts with what its factory set. Extensions'
 * class-level callbacks run in the root, since what they build is shared.
 *
 * <p>When a test is over, its operation is closed. Threads and tasks that still hold it a second
 * later are reported, as a report entry named {@code ambit.leftRunning} and as a warning of the
 * {@code dev.ambit} logger. The test does not fail.
 */
public final class AmbitExtension
    implements BeforeAllCallback,
        BeforeEachCallback,
        AfterEachCallback,
        InvocationInterceptor,
        ParameterResolver {

  /** For JUnit. */
  public AmbitExtension() {}

  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    TestOperation.of(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    TestOperation test = TestOperation.of(context);
    // A node with children, as a class or a factory is, stays out of its scope between methods.
    // JUnit may start a worker for them, and that worker goes on to run other classes' tests.
    if (!AnnotationSupport.isAnnotated(context.getTestMethod(), TestFactory.class)) {
      test.enter();
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    TestOperation.leave(context);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == CapturedOutput.class;
  }

  @Override
  public CapturedOutput resolveParameter(ParameterContext parameter, ExtensionContext context) {
    CapturedOutput output = TestOperation.of(context).output;
    if (output == null) {
      throw new ParameterResolutionException(
          "Output is recorded only for a test class that has a CapturedOutput parameter of its"
              + " own. Add one to its constructor or to one of its methods.");
    }
    return output;
  }

  @Override
  public <T> T interceptTestClassConstructor(
      Invocation<T> invocation,
      ReflectiveInvocationContext<Constructor<T>> call,
      ExtensionContext context)
      throws Throwable {
    return inScope(invocation, context);
  }

  @Override
  public void interceptBeforeAllMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    inScope(invocation, context);
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    inScope(invocation, context);
  }

  @Override
  public void interceptTestMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    inScope(invocation, context);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    inScope(invocation, context);
  }

  @Override
  public <T extends @Nullable Object> T interceptTestFactoryMethod(
      Invocation<T> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
      throws Throwable {
    return inScope(invocation, context);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<@Nullable Void> invocation,
      DynamicTestInvocationContext call,
      ExtensionContext context)
      throws Throwable {
    inScope(invocation, context);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    inScope(invocation, context);
  }

  @Override
  public void interceptAfterAllMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    inScope(invocation, context);
  }

  private static <T extends @Nullable Object> T inScope(
      Invocation<T> invocation, ExtensionContext context) throws Throwable {
    return TestOperation.of(context).scope().call(invocation::proceed);
  }
}
