package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.coroutines.Fiber;
import dev.ambit.coroutines.Generator;
import dev.ambit.coroutines.Loop;
import dev.ambit.testing.Gc;
import dev.ambit.testing.Jvm;
import dev.ambit.web.RequestInput;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What fibers do only under the agent, and what they do together with generators. */
class AgentFiberCases extends Scopes {
  @Test
  void itsThreadAndItsHandOffsBelongToItsScope() {
    Fiber<String> fiber =
        a.call(
            () ->
                new Fiber<>(
                    () ->
                        nameOf(Scope.of(Thread.currentThread()))
                            + CompletableFuture.supplyAsync(this::where).get()
                            + Resumer.VIRTUAL.call(this::where)));
    b.run(fiber::start);
    assertThat(fiber.getReturn()).isEqualTo("AAA");
  }

  @ParameterizedTest
  @EnumSource
  void anAbandonedFiberAndItsScopesAreCollected(Resumer resumer) throws Exception {
    ScopeLocal<Fiber<?>> cycle = new ScopeLocal<>();
    Callable<Object> body =
        () -> {
          cycle.set(Fiber.getCurrent());
          return new Scope().call(() -> Fiber.suspend(new WeakReference<>(Scope.getCurrent())));
        };
    Fiber<Object> fiber = new Scope().call(() -> new Fiber<>(body));
    WeakReference<?> visited = (WeakReference<?>) resumer.call(fiber::start);
    WeakReference<Scope> own = new WeakReference<>(fiber.getScope());
    assertThat(Gc.survivesCollection(own)).isTrue();
    assertThat(Gc.survivesCollection(visited)).isTrue();
    assertThat(fiber.isSuspended()).isTrue();
    fiber = null;
    Gc.awaitCollected(own);
    Gc.awaitCollected(visited);
  }

  /** Makes the JVM call its transformers on this thread. */
  private static void loadAClass() throws IOException, ClassNotFoundException {
    URL[] path = {Jvm.locationOf(Resumer.class).toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, null)) {
      assertThat(loader.loadClass(Resumer.class.getName())).isNotSameAs(Resumer.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anAbandonedFiberThatLoadsClassesAndRefersToItselfIsCollected(Resumer resumer)
      throws Exception {
    Callable<Object> body =
        () -> {
          Fiber<?> self = Fiber.getCurrent();
          while (self.isRunning()) {
            loadAClass();
            Fiber.suspend(Thread.currentThread().isAlive());
          }
          return self;
        };
    Fiber<Object> fiber = new Scope().call(() -> new Fiber<>(body));
    assertThat((Boolean) resumer.call(fiber::start)).isTrue();
    for (int turn = 0; turn < 200; turn++) {
      assertThat((Boolean) resumer.call(fiber::resume)).isTrue();
    }
    WeakReference<Scope> own = new WeakReference<>(fiber.getScope());
    fiber = null;
    Gc.awaitCollected(own);
  }

  @Test
  void anAbandonedCoroutineThatLoadedAClassIsCollected() {
    ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
    try {
      Loop loop = new Loop(executor);
      CompletableFuture<WeakReference<Scope>> own = new CompletableFuture<>();
      Callable<Object> body =
          () -> {
            loadAClass();
            own.complete(new WeakReference<>(Scope.getCurrent()));
            return Loop.await(new CompletableFuture<>());
          };
      Runnable start = () -> assertThat(loop.go(body).isDone()).isFalse();
      new Scope().run(start);
      Gc.awaitCollected(own.join());
    } finally {
      executor.shutdown();
    }
  }

  private Generator<String> suspending() {
    return Generator.of(
        out -> {
          try {
            out.emit(Fiber.suspend(where()) + " in " + where());
          } finally {
            log.add("generator closed");
          }
        });
  }

  @Test
  void aFiberSuspendsInsideAGeneratorsBody() throws Exception {
    Generator<String> generator = b.call(this::suspending);
    Fiber<String> fiber = a.call(() -> new Fiber<>(() -> generator.next() + ", " + where()));
    assertThat(fiber.start()).isEqualTo("B");
    assertThat(where()).isEqualTo("root");
    onAnotherThread(() -> fiber.resume("resumed"));
    assertThat(fiber.getReturn()).isEqualTo("resumed in B, A");
  }

  @Test
  void theEndUnwindsAFiberThatIsInsideAGenerator() {
    try (Operation job = Operation.start("job")) {
      job.scope().run(() -> new Fiber<>(() -> suspending().next()).start());
      assertThat(log).isEmpty();
    }
    assertThat(log).containsExactly("generator closed");
  }

  static <T> Generator<T> repeating(Supplier<T> step) {
    return Generator.of(
        out -> {
          while (true) {
            out.emit(step.get());
          }
        });
  }

  private static int page() {
    return Integer.parseInt(RequestInput.getCurrent().query("n").orElse("0"));
  }

  private static int addToPage(int more) {
    Map<String, List<String>> query = Map.of("n", List.of(Integer.toString(page() + more)));
    RequestInput.setCurrent(RequestInput.getCurrent().withQuery(query));
    return page();
  }

  private static Fiber<Integer> addingThenReading(int more) {
    return new Fiber<>(
        () -> {
          Fiber.suspend(addToPage(more));
          return page();
        });
  }

  @Test
  void aScopesFiberAndGeneratorShareItsRequestInput() {
    Fiber<Integer> ofA = a.call(() -> addingThenReading(10));
    Fiber<Integer> ofB = b.call(() -> addingThenReading(500));
    Generator<Integer> generator = a.call(() -> repeating(() -> addToPage(1)));
    assertThat(List.of(ofA.start(), ofB.start(), generator.next(), page()))
        .containsExactly(10, 500, 11, 0);
    ofA.resume();
    ofB.resume();
    assertThat(List.of(ofA.getReturn(), ofB.getReturn(), generator.next(), page()))
        .containsExactly(11, 500, 12, 0);
    Fiber<Integer> later = a.call(() -> new Fiber<>(AgentFiberCases::page));
    later.start();
    assertThat(later.getReturn()).isEqualTo(12);
  }

  @Test
  void aScopesFiberAndGeneratorShareItsTimeZone() {
    Supplier<String> zone = () -> TimeZone.getDefault().getID();
    String roots = zone.get();
    a.run(() -> TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo")));
    Generator<String> generator = a.call(() -> repeating(zone));
    Callable<String> moving =
        () -> {
          String before = zone.get();
          TimeZone.setDefault(TimeZone.getTimeZone("Europe/Oslo"));
          return before;
        };
    Fiber<String> fiber = a.call(() -> new Fiber<>(moving));
    assertThat(generator.next()).isEqualTo("Asia/Tokyo");
    fiber.start();
    assertThat(fiber.getReturn()).isEqualTo("Asia/Tokyo");
    assertThat(generator.next()).isEqualTo("Europe/Oslo");
    assertThat(zone.get()).isEqualTo(roots);
  }

  @Test
  void aScopesFiberAndGeneratorShareItsSlots() {
    ScopeLocal<int[]> counter = ScopeLocal.withInitial(() -> new int[1]);
    Supplier<Integer> bump = () -> ++counter.get()[0];
    assertThat(a.call(() -> bump.get() + bump.get())).isEqualTo(1 + 2);
    Fiber<Integer> fiber =
        a.call(
            () ->
                new Fiber<>(
                    () -> {
                      Fiber.suspend(bump.get());
                      return bump.get();
                    }));
    Generator<Integer> generator = a.call(() -> repeating(bump));
    assertThat(b.call(fiber::start)).isEqualTo(3);
    assertThat(b.call(generator::next)).isEqualTo(4);
    fiber.resume();
    assertThat(fiber.getReturn()).isEqualTo(5);
    assertThat(a.call(bump::get)).isEqualTo(6);
    assertThat(b.call(bump::get)).isEqualTo(1);
  }
}
