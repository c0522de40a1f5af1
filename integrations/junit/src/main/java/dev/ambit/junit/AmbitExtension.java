package dev.ambit.junit;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Gives each class and each test an {@linkplain dev.ambit.Ambient#isolate() isolated} {@link
 * dev.ambit.Operation}. Register it with {@link Scoped}, or through JUnit's auto-detection. Without
 * Ambit's agent, tests fail with an error that names the flag.
 *
 * <p>A test's constructor, set-up, body and tear-down share its scope, as do the per-test callbacks
 * of extensions registered after this one. It starts with what the {@code BeforeAll} methods of its
 * class and enclosing classes set. A factory's lazy stream runs in the factory's scope, and a
 * dynamic test starts with what that has set. Extensions' class-level callbacks run in the root,
 * since what they build is shared.
 *
 * <p>When a test is over, its operation is closed. Threads and tasks that still hold it a second
 * later are reported, as a report entry named {@code ambit.leftRunning} and as a warning of the
 * {@code dev.ambit} logger. The test does not fail.
 */
public final class AmbitExtension
    implements ExecutionCondition,
        BeforeAllCallback,
        BeforeEachCallback,
        BeforeTestExecutionCallback,
        AfterTestExecutionCallback,
        AfterEachCallback,
        InvocationInterceptor,
        ParameterResolver {
  private static final Set<String> DEFAULTS =
      Set.of(
          Resources.LOCALE,
          Resources.TIME_ZONE,
          Resources.SYSTEM_PROPERTIES,
          Resources.SYSTEM_OUT,
          Resources.SYSTEM_ERR);

  /**
   * For JUnit.
   *
   * @throws ExtensionConfigurationException before JUnit 5.12
   */
  public AmbitExtension() {
    // Without this interface, all the instances of a class would be made in one scope.
    String needed = "TestInstantiationAwareExtension";
    if (Stream.of(InvocationInterceptor.class.getInterfaces())
        .noneMatch(type -> type.getSimpleName().equals(needed))) {
      throw new ExtensionConfigurationException(
          "ambit-junit needs JUnit 5.12 or later. Upgrade org.junit.jupiter:junit-jupiter; under"
              + " Spring Boot's parent POM, set the property junit-jupiter.version.");
    }
  }

  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    TestOperation.of(context);
  }

  /**
   * Never disables a test. This is the last call before any extension's {@code beforeEach}, so a
   * test with an annotation such as {@code DefaultLocale} enters its scope here, in case that
   * annotation was written first.
   */
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    boolean isTemplate = context.getUniqueId().matches(".*/\\[test-template:[^/]*");
    if (context.getTestMethod().isPresent() && !isTemplate && writesDefaults(context)) {
      TestOperation.of(context).enterUntilClosed();
    }
    return ConditionEvaluationResult.enabled("Ambit disables no test");
  }

  /** Annotations that change one of the JVM's defaults say so with a lock. */
  private static boolean writesDefaults(ExtensionContext context) {
    return AnnotationSupport.findRepeatableAnnotations(context.getElement(), ResourceLock.class)
            .stream()
            .anyMatch(
                lock ->
                    lock.mode() == ResourceAccessMode.READ_WRITE && DEFAULTS.contains(lock.value()))
        || context.getParent().map(AmbitExtension::writesDefaults).orElse(false);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    TestOperation.of(context).enter();
  }

  /**
   * A node with children, as a class or a factory is, stays out of its scope while JUnit runs them.
   * JUnit may start a worker for them, and that worker goes on to run other classes' tests. In a
   * parallel run, no callback comes sooner after them than {@link #afterTestExecution}.
   */
  @Override
  public void beforeTestExecution(ExtensionContext context) {
    if (isParallel(context)
        && AnnotationSupport.isAnnotated(context.getTestMethod(), TestFactory.class)) {
      TestOperation.of(context).leave();
    }
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    TestOperation.of(context).enter();
  }

  private static boolean isParallel(ExtensionContext context) {
    return context
        .getConfigurationParameter(
            "junit.jupiter.execution.parallel.enabled", text -> Boolean.valueOf(text.strip()))
        .orElse(false);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    TestOperation.finishCallbacks(context);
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
  @SuppressWarnings("unchecked") // JUnit takes a stream, whatever the method declares.
  public <T extends @Nullable Object> T interceptTestFactoryMethod(
      Invocation<T> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
      throws Throwable {
    T result = inScope(invocation, context);
    Optional<Stream<?>> nodes = DynamicNodes.bind(TestOperation.of(context).scope(), result);
    return nodes.isEmpty() ? result : (T) leavingWhileOpen(nodes.get(), context);
  }

  /** The factory may be on a time-out's thread, but JUnit's own thread reads and closes this. */
  private static <N> Stream<N> leavingWhileOpen(Stream<N> nodes, ExtensionContext context) {
    if (isParallel(context)) {
      return nodes;
    }
    Supplier<Spliterator<N>> leaving =
        () -> {
          TestOperation.of(context).leave();
          return nodes.spliterator();
        };
    return StreamSupport.stream(leaving, 0, false)
        .onClose(nodes::close)
        .onClose(TestOperation.of(context)::enter);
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
