package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BindTest extends CoreFixture {
  @Test
  void everyShapeRunsInItsScopeAndReturnsToTheCallers() throws Exception {
    b.call(
        () -> {
          a.bind(this::noteScope).run();
          events.add(a.bindCallable(Scope::getCurrent).call());
          events.add(a.bindSupplier(Scope::getCurrent).get());
          events.add(a.bindFunction(argument -> Scope.getCurrent()).apply(1));
          a.bindConsumer(argument -> noteScope()).accept(1);
          return events.add(Scope.getCurrent());
        });

    assertThat(events).containsExactly(a, a, a, a, a, b);
  }

  @Test
  void bindingAgainReplacesTheScopeAndLetsTheFirstGo() {
    AtomicReference<Runnable> task = new AtomicReference<>();
    WeakReference<Scope> first =
        inDroppedScope(() -> task.set(Scope.getCurrent().bind(this::noteScope)));
    assertThat(Gc.survivesCollection(first)).isTrue();

    task.set(b.bind(task.get()));
    task.get().run();
    a.run(ROOT.bind(task.get()));

    assertThat(events).containsExactly(b, ROOT);
    Gc.awaitCollected(first);
  }

  @Test
  void queuedCallbacksGetTheirOwnRequestsService() {
    ScopeLocal<Object> service = ScopeLocal.withInitial(Object::new);
    Queue<Runnable> loop = new ArrayDeque<>();
    for (Scope request : List.of(a, b)) {
      request.run(() -> loop.add(Scope.getCurrent().bind(() -> events.add(service.get()))));
    }

    loop.forEach(Runnable::run);

    assertThat(events).containsExactly(service.get(a), service.get(b)).doesNotHaveDuplicates();
  }

  @Test
  void anIteratorProducesInItsScopeWhileTheConsumerStaysInItsOwn() {
    Iterator<Scope> bound =
        a.call(() -> a.bind(Stream.generate(Scope::getCurrent).limit(2).iterator()));

    b.run(() -> bound.forEachRemaining(made -> events.addAll(List.of(made, Scope.getCurrent()))));

    assertThat(events).containsExactly(a, b, a, b);
    assertThatThrownBy(bound::next).isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void anIteratorKeepsItsTaskValuesFromStepToStep() {
    TaskLocal<Integer> count = new TaskLocal<>();
    Supplier<Integer> counting =
        () -> {
          count.set(Objects.requireNonNullElse(count.get(), 0) + 1);
          return count.get();
        };
    Iterator<Integer> bound = a.bind(Stream.generate(counting).iterator());

    assertThat(List.of(bound.next(), b.call(bound::next), bound.next())).containsExactly(1, 2, 3);
    a.run(() -> assertThat(count.get()).isNull());
  }

  @Test
  void anIteratorThatDelegatesProducesInTheInnerScope() {
    Iterator<Scope> inner = b.bind(Stream.generate(Scope::getCurrent).iterator());
    Iterator<List<Scope>> outer =
        a.bind(Stream.generate(() -> List.of(inner.next(), Scope.getCurrent())).iterator());

    assertThat(outer.next()).containsExactly(b, a);
  }

  @Test
  void aStreamIsLazyAndOnlyItsOwnStagesRunInItsScope() {
    Stream<Integer> source = Stream.iterate(1, n -> n + 1).peek(n -> noteScope());
    Stream<Integer> bound = a.bind(source.onClose(this::noteScope));
    assertThat(events).isEmpty();

    b.run(
        () -> {
          try (bound) {
            assertThat(bound.peek(n -> noteScope()).limit(2).toList()).containsExactly(1, 2);
          }
        });

    assertThat(events).containsExactly(a, b, a, b, a);
  }

  @Test
  void aStreamsBufferingStagesRunInItsScope() {
    Stream<Integer> source = Stream.of(2, 1).flatMap(Stream::of).peek(n -> noteScope()).sorted();

    b.run(() -> a.bind(source).forEach(n -> events.addAll(List.of(n, Scope.getCurrent()))));

    assertThat(events).containsExactly(a, a, 1, b, 2, b);
  }

  @Test
  void aParallelStreamProducesEveryElementInItsScopeAndInOrder() {
    Stream<List<Object>> source =
        IntStream.range(0, 2000).parallel().mapToObj(n -> List.of(n, Scope.getCurrent()));

    List<List<Object>> made = b.call(() -> a.bind(source).toList());

    assertThat(made).isEqualTo(IntStream.range(0, 2000).mapToObj(n -> List.of(n, a)).toList());
  }

  @Test
  void aStreamThatThrowsLeavesTheConsumerInItsScope() {
    Stream<Integer> failing = a.bind(Stream.of(0).map(n -> 1 / n));
    Stream<Integer> sound = a.bind(Stream.of(0));

    b.run(
        () -> {
          assertThatThrownBy(failing::toList).isInstanceOf(ArithmeticException.class);
          noteScope();
          assertThatThrownBy(sound.map(n -> 1 / n)::toList).isInstanceOf(ArithmeticException.class);
          noteScope();
        });

    assertThat(events).containsExactly(b, b);
  }
}
