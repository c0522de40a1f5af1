package dev.ambit.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.testing.Gc;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case launches the sample class above it. */
class ExtensionCases {
  private static final Locale ROOTS = Locale.getDefault();
  private static final CyclicBarrier PAIR = new CyclicBarrier(2);

  private static void meet() throws Exception {
    PAIR.await(60, TimeUnit.SECONDS);
  }

  @AfterEach
  void theRootIsUntouched() {
    assertThat(Scope.getCurrent()).isSameAs(Scope.getRootScope());
    assertThat(Locale.getDefault()).isEqualTo(ROOTS);
    assertThat(System.getProperty("sample")).isNull();
  }

  static class FrenchAmongOthers {
    @Scoped
    @Test
    void french() throws Exception {
      Locale.setDefault(Locale.FRANCE);
      meet();
      meet();
      assertThat(Locale.getDefault()).isEqualTo(Locale.FRANCE);
    }

    @Test
    void unannotated() throws Exception {
      meet();
      Locale seen = Locale.getDefault();
      meet();
      assertThat(seen).isEqualTo(ROOTS);
      assertThat(Scope.getCurrent()).isSameAs(Scope.getRootScope());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"fork_join_pool", "worker_thread_pool"})
  void oneLocaleTestBreaksNoOther(String executor) {
    Launch.of(Launch.parallel(4, executor, false), FrenchAmongOthers.class).requirePassed(2);
  }

  @Scoped
  static class Printing {
    private static final PrintStream ORIGINAL = System.out;

    @BeforeEach
    void setUp() {
      System.out.print("[");
    }

    @RepeatedTest(2)
    void prints(TestInfo test, CapturedOutput output) throws Exception {
      String name = test.getDisplayName();
      meet();
      System.out.print(name);
      Thread thread = new Thread(() -> System.err.print(name));
      thread.start();
      thread.join();
      System.setOut(new PrintStream(OutputStream.nullOutputStream()));
      System.out.print("hidden");
      System.setOut(ORIGINAL);
      System.out.print("]");
      meet();
      assertThat(output.out()).isEqualTo("[" + name + "]");
      assertThat(output.err()).isEqualTo(name);
    }

    @AfterAll
    static void sawBoth(CapturedOutput output) {
      assertThat(output.out()).contains("1 of 2", "2 of 2");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"fork_join_pool", "worker_thread_pool"})
  void eachCaptureHoldsItsOwnLines(String executor) {
    Launch.of(Launch.parallel(4, executor, false), Printing.class).requirePassed(2);
  }

  /** With one worker, whichever test comes first runs the other inside its join. */
  @Scoped
  static class Joining {
    static volatile int depth;
    static volatile int deepest;

    @RepeatedTest(3)
    @SuppressWarnings("NonAtomicVolatileUpdate") // There is one worker.
    void helps(TestInfo test, CapturedOutput output) {
      assertThat(Locale.getDefault()).isEqualTo(ROOTS);
      assertThat(System.getProperty("sample")).isNull();
      String name = test.getDisplayName();
      Locale.setDefault(Locale.KOREA);
      System.setProperty("sample", name);
      System.out.print(name);
      deepest = Math.max(deepest, ++depth);
      ForkJoinTask.helpQuiesce();
      depth--;
      System.out.print(name);
      assertThat(Locale.getDefault()).isEqualTo(Locale.KOREA);
      assertThat(System.getProperty("sample")).isEqualTo(name);
      assertThat(output.out()).isEqualTo(name + name);
    }
  }

  @Test
  void aJoinRunsAnotherTest() {
    Launch.of(Launch.parallel(1, "fork_join_pool", false), Joining.class).requirePassed(3);
    assertThat(Joining.deepest).isGreaterThan(1);
  }

  static final class Canadian implements BeforeEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
      Locale.setDefault(Locale.CANADA);
    }
  }

  @Scoped
  @ExtendWith(Canadian.class)
  static class Lifecycle {
    static final List<String> EVENTS = new CopyOnWriteArrayList<>();
    static final ScopeLocal<AutoCloseable> SERVICE =
        ScopeLocal.closing(() -> () -> EVENTS.add("closed"));
    static volatile WeakReference<Scope> used;

    private final Scope constructedIn = Scope.getCurrent();
    private final Thread constructedOn = Thread.currentThread();

    @BeforeEach
    void setUp() {
      assertThat(Scope.getCurrent()).isSameAs(constructedIn);
      assertThat(SERVICE.get()).isNotNull();
      used = new WeakReference<>(constructedIn);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void body() {
      assertThat(Thread.currentThread()).isNotSameAs(constructedOn);
      assertThat(Scope.getCurrent()).isSameAs(constructedIn);
      assertThat(Locale.getDefault()).isEqualTo(Locale.CANADA);
      System.setProperty("sample", "body");
    }

    @AfterEach
    void tearDown() {
      EVENTS.add("saw " + System.getProperty("sample"));
    }
  }

  @Test
  void setUpBodyAndTearDownShareAnOperation() {
    Launch launch = Launch.of(Map.of(), Lifecycle.class);
    launch.requirePassed(1);
    assertThat(launch.reports).isEmpty();
    assertThat(Lifecycle.EVENTS).containsExactly("saw body", "closed");
    Gc.awaitCollected(Lifecycle.used);
  }

  @Scoped
  static class Enclosing {
    @BeforeAll
    static void italian() {
      Locale.setDefault(Locale.ITALY);
    }

    @AfterAll
    static void untouchedByItsTests() {
      assertThat(Locale.getDefault()).isEqualTo(Locale.ITALY);
      assertThat(System.getProperty("sample")).isNull();
    }

    static void checkAndChange(String property) {
      assertThat(Locale.getDefault()).isEqualTo(Locale.ITALY);
      assertThat(System.setProperty("sample", "changed")).isEqualTo(property);
      Locale.setDefault(Locale.JAPAN);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void template(int unused) {
      checkAndChange(null);
    }

    @TestFactory
    Stream<DynamicTest> factory() {
      System.setProperty("sample", "factory");
      return Stream.of("a", "b").map(name -> dynamicTest(name, () -> checkAndChange("factory")));
    }

    @Nested
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class Inner {
      Inner() {
        System.setProperty("sample", "inner");
      }

      @RepeatedTest(2)
      void inherits() {
        checkAndChange("inner");
      }
    }
  }

  @Test
  void testsInheritFromTheirClassesAndFactories() {
    Launch.of(Map.of(), Enclosing.class).requirePassed(6);
    Launch.of(Launch.parallel(4, "worker_thread_pool", true), Enclosing.class).requirePassed(6);
  }

  @Scoped
  static class Broken {
    static final List<Operation> STARTED = new CopyOnWriteArrayList<>();

    Broken() {
      STARTED.add(Operation.getCurrent().orElseThrow());
    }

    @Test
    void fails() {
      Locale.setDefault(Locale.JAPAN);
      throw new IllegalArgumentException("on purpose");
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker")
    void leavesAnEntryOpen() {
      new Scope().enter();
    }

    @Disabled("Its instance is made, and no callback runs.")
    @Test
    void skipped() {}
  }

  @Test
  void failedAndSkippedTestsEndTheirOperations() {
    Launch launch = Launch.of(Map.of(), Broken.class);
    assertThat(launch.failures)
        .singleElement()
        .hasToString("java.lang.IllegalArgumentException: on purpose");
    assertThat(Broken.STARTED)
        .hasSize(3)
        .allSatisfy(started -> assertThat(started.whenEnded().toCompletableFuture()).isDone());
  }

  @Scoped
  static class Leaking {
    static final CompletableFuture<Boolean> RELEASE = new CompletableFuture<>();

    @Test
    void leaks() {
      new Thread(RELEASE::join, "forgotten").start();
    }

    @Test
    void tidy() throws InterruptedException {
      Thread thread = new Thread(() -> {});
      thread.start();
      thread.join();
    }
  }

  @Test
  void aThreadLeftRunningIsReportedOnce() {
    Launch launch = Launch.of(Map.of(), Leaking.class);
    Leaking.RELEASE.complete(true);
    launch.requirePassed(2);
    assertThat(launch.reports).containsExactly("leaks() {ambit.leftRunning=thread \"forgotten\"}");
  }
}
