package dev.ambit.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.ambit.Scope;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.util.DefaultLocale;
import org.junit.jupiter.api.util.DefaultTimeZone;
import org.junit.jupiter.api.util.SetSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Test factories. Each case launches the sample class above it. */
class FactoryCases {
  private static final Locale ROOTS = Locale.getDefault();

  static List<Map<String, String>> settings() {
    return List.of(
        Map.of(Launch.AUTO_DETECTION, "true"),
        Launch.parallel(3, "fork_join_pool", true),
        Launch.parallel(3, "worker_thread_pool", true));
  }

  @AfterEach
  void theRootIsUntouched() {
    assertThat(Scope.getCurrent()).isSameAs(Scope.getRootScope());
    assertThat(Locale.getDefault()).isEqualTo(ROOTS);
    assertThat(System.getProperty("sample")).isNull();
  }

  static class Lazy {
    private final Scope own = Scope.getCurrent();

    private Stream<DynamicNode> nodes() {
      return Stream.of("lazy")
          .<DynamicNode>map(
              name -> {
                assertThat(Scope.getCurrent()).isSameAs(own);
                System.setProperty("sample", name);
                return dynamicTest(name, this::inherits);
              })
          .onClose(() -> assertThat(Scope.getCurrent()).isSameAs(own));
    }

    private void inherits() {
      assertThat(Scope.getCurrent()).isNotSameAs(own);
      assertThat(System.getProperty("sample")).isEqualTo("lazy");
    }

    @TestFactory
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    Stream<DynamicNode> stream() {
      return nodes();
    }

    @TestFactory
    Iterator<DynamicNode> iterator() {
      return nodes().iterator();
    }

    @TestFactory
    Iterable<DynamicNode> iterable() {
      return () -> nodes().iterator();
    }

    final class Sequence {
      public Iterator<DynamicNode> iterator() {
        return nodes().iterator();
      }
    }

    @TestFactory
    Sequence sequence() {
      return new Sequence();
    }

    @TestFactory
    DynamicNode container() {
      return dynamicContainer("outer", List.of(dynamicContainer("inner", nodes())));
    }

    @TestFactory
    DynamicNode[] array() {
      return new DynamicNode[] {dynamicContainer("only", nodes())};
    }
  }

  @ParameterizedTest
  @MethodSource("settings")
  void everyLazyResultRunsInTheFactorysScope(Map<String, String> settings) {
    Launch launch = Launch.of(settings, Lazy.class);
    launch.requirePassed(6);
    assertThat(launch.reports).isEmpty();
  }

  static class Annotated {
    private static void check() {
      assertThat(Locale.getDefault()).isEqualTo(Locale.KOREA);
      assertThat(TimeZone.getDefault().getID()).isEqualTo("Asia/Seoul");
      assertThat(System.getProperty("sample")).isEqualTo("set");
    }

    @TestFactory
    @DefaultLocale("ko-KR")
    @DefaultTimeZone("Asia/Seoul")
    @SetSystemProperty(key = "sample", value = "set")
    Stream<DynamicNode> factory() {
      check();
      return Stream.of("a", "b")
          .peek(name -> check())
          .map(name -> dynamicTest(name, Annotated::check));
    }
  }

  @ParameterizedTest
  @MethodSource("settings")
  void junitsOwnAnnotationsApplyToAFactory(Map<String, String> settings) {
    Launch.of(settings, Annotated.class).requirePassed(2);
  }

  @Scoped
  static class ScopedFirst extends Annotated {}

  @DefaultLocale("ko-KR")
  @DefaultTimeZone("Asia/Seoul")
  @SetSystemProperty(key = "sample", value = "set")
  @Scoped
  static class ScopedLast {
    @Test
    void test() {
      Annotated.check();
    }

    @RepeatedTest(2)
    void template() {
      Annotated.check();
    }

    @Disabled("It enters its scope, and no callback runs.")
    @Test
    void skipped() {}

    @TestFactory
    DynamicNode factory() {
      return dynamicTest("dynamic", Annotated::check);
    }
  }

  @Test
  void theyApplyWithoutAmbitAndInEitherOrder() {
    for (Map<String, String> settings :
        List.of(Map.<String, String>of(), Launch.parallel(3, "worker_thread_pool", false))) {
      Launch launch = Launch.of(settings, Annotated.class, ScopedFirst.class, ScopedLast.class);
      launch.requirePassed(8);
      assertThat(launch.reports).isEmpty();
    }
  }

  static final class AroundExecution
      implements BeforeTestExecutionCallback, AfterTestExecutionCallback {
    static final List<Scope> SEEN = new CopyOnWriteArrayList<>();

    @Override
    public void beforeTestExecution(ExtensionContext context) {
      SEEN.add(Scope.getCurrent());
    }

    @Override
    public void afterTestExecution(ExtensionContext context) {
      SEEN.add(Scope.getCurrent());
    }
  }

  @ExtendWith(AroundExecution.class)
  static class Surrounded {
    @TestFactory
    DynamicNode factory() {
      return dynamicTest("only", () -> {});
    }
  }

  @ParameterizedTest
  @MethodSource("settings")
  void aPairOfCallbacksSharesOneScope(Map<String, String> settings) {
    AroundExecution.SEEN.clear();
    Launch.of(settings, Surrounded.class).requirePassed(1);
    assertThat(AroundExecution.SEEN).hasSize(2).containsOnly(AroundExecution.SEEN.get(0));
    assertThat(AroundExecution.SEEN.contains(Scope.getRootScope()))
        .isEqualTo(settings.containsKey("junit.jupiter.execution.parallel.enabled"));
  }

  static class Modes {
    static final List<Thread> THREADS = new CopyOnWriteArrayList<>();

    @TestFactory
    DynamicNode oneAtATime() {
      List<DynamicNode> tests = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        tests.add(dynamicTest("test", () -> THREADS.add(Thread.currentThread())));
      }
      return dynamicContainer(
          it ->
              it.displayName("serial")
                  .childExecutionMode(ExecutionMode.SAME_THREAD)
                  .children(tests));
    }
  }

  @Test
  void aContainerKeepsItsExecutionMode() {
    Launch.of(Launch.parallel(4, "worker_thread_pool", true), Modes.class).requirePassed(100);
    assertThat(Modes.THREADS).containsOnly(Modes.THREADS.get(0));
  }

  static class Wrong {
    @TestFactory
    Stream<DynamicNode> returnsNull() {
      return null;
    }

    @TestFactory
    Stream<?> returnsText() {
      return Stream.of("not a node");
    }

    @TestFactory
    Stream<DynamicNode> failsLazily() {
      return Stream.of("not a number").map(text -> dynamicTest("" + Long.valueOf(text), () -> {}));
    }
  }

  @Test
  void aWrongFactoryFailsAsItDoesWithoutAmbit() {
    assertThat(Launch.of(settings().get(0), Wrong.class).failures.toString())
        .isEqualTo(Launch.of(Map.of(), Wrong.class).failures.toString())
        .contains("must not return null", "must be of type", "not a number");
  }
}
