package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.testing.Gc;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScopeLocalTest extends CoreFixture {
  @Test
  void eachScopeHasItsOwnValueAndInheritsNone() throws Exception {
    ScopeLocal<AtomicInteger> counter = ScopeLocal.withInitial(AtomicInteger::new);
    Runnable bump = () -> events.add(counter.get().incrementAndGet());

    bump.run();
    bump.run();
    ROOT.run(bump);
    new Scope().run(bump);
    a.run(bump);
    inThread(Executors.callable(a.bind(bump))).get();
    a.run(() -> new Scope().run(bump));
    bump.run();

    assertThat(events).containsExactly(1, 2, 3, 1, 1, 2, 1, 4);
  }

  @Test
  void setAndRemoveTouchOnlyTheCurrentScope() {
    ScopeLocal<String> user = new ScopeLocal<>();
    a.run(() -> user.set("ann"));
    b.run(() -> user.set("bob"));
    b.run(user::remove);

    assertThat(Arrays.asList(user.get(a), user.get(b), user.get()))
        .containsExactly("ann", null, null);
  }

  @Test
  void nullIsAValueButRemovingMakesAnother() {
    AtomicInteger made = new AtomicInteger();
    ScopeLocal<Integer> local = ScopeLocal.withInitial(made::incrementAndGet);

    a.run(() -> local.set(null));
    assertThat(local.get(a)).isNull();
    a.run(local::remove);
    assertThat(local.get(a)).isEqualTo(1);
  }

  @Test
  void anInitialValueIsMadeInsideItsScopeAndMayReadOthers() {
    ScopeLocal<Scope> inner = ScopeLocal.withInitial(Scope::getCurrent);
    ScopeLocal<Scope> outer = ScopeLocal.withInitial(inner::get);

    assertThat(b.call(() -> outer.get(a))).isSameAs(a);
  }

  @Test
  void racingThreadsGetOneInitialValue() throws Exception {
    AtomicInteger made = new AtomicInteger();
    ScopeLocal<Integer> local =
        ScopeLocal.withInitial(
            () -> {
              LockSupport.parkNanos(1000);
              return made.incrementAndGet();
            });
    List<Scope> scopes = Stream.generate(Scope::new).limit(300).toList();

    List<List<Integer>> seen = race(() -> scopes.stream().map(local::get).toList());

    assertThat(made).hasValue(scopes.size());
    assertThat(seen).containsOnly(seen.get(0));
  }

  @Test
  void noWriteIsLostWhileThreadsGrowOneScope() throws Exception {
    List<List<ScopeLocal<Object>>> written =
        race(
            () -> {
              List<ScopeLocal<Object>> mine = new ArrayList<>();
              for (int i = 0; i < 2000; i++) {
                ScopeLocal<Object> local = new ScopeLocal<>();
                a.run(() -> local.set(local));
                mine.add(local);
              }
              return mine;
            });

    assertThat(written.stream().flatMap(List::stream)).allMatch(local -> local.get(a) == local);
  }

  private static <T> List<T> race(Callable<T> body) throws Exception {
    CyclicBarrier start = new CyclicBarrier(4);
    Callable<T> racer =
        () -> {
          start.await();
          return body.call();
        };
    List<T> results = new ArrayList<>();
    for (Future<T> thread : Stream.generate(() -> inThread(racer)).limit(4).toList()) {
      results.add(thread.get());
    }
    return results;
  }

  @Test
  void aSlowInitialiserBlocksNoOtherVariableOrScope() throws Exception {
    CountDownLatch begun = new CountDownLatch(1);
    CountDownLatch finish = new CountDownLatch(1);
    ScopeLocal<String> slow =
        ScopeLocal.withInitial(
            () -> {
              if (Scope.getCurrent() == a) {
                begun.countDown();
                await(finish);
              }
              return "made";
            });
    Future<String> maker = inThread(() -> slow.get(a));
    await(begun);

    for (int i = 0; i < 100; i++) {
      assertThat(ScopeLocal.withInitial(() -> "other").get(a)).isEqualTo("other");
    }
    assertThat(slow.get(b)).isEqualTo("made");
    finish.countDown();
    assertThat(maker.get()).isEqualTo("made");
  }

  @Test
  void aWaitingReaderTriesAgainWhenTheMakerThrowsAndKeepsItsInterrupt() throws Exception {
    Thread reader = Thread.currentThread();
    CountDownLatch begun = new CountDownLatch(1);
    AtomicBoolean reading = new AtomicBoolean();
    ScopeLocal<String> local =
        ScopeLocal.withInitial(
            () -> {
              if (Thread.currentThread() == reader) {
                return "second try";
              }
              begun.countDown();
              while (!reading.get() || reader.getState() != Thread.State.WAITING) {
                LockSupport.parkNanos(100_000);
              }
              throw new UncheckedIOException(new IOException());
            });
    Future<String> maker = inThread(() -> local.get(a));
    await(begun);

    reading.set(true);
    reader.interrupt();
    String value = local.get(a);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(value).isEqualTo("second try");
    assertThatThrownBy(maker::get).hasCauseInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aCycleIsAnError() {
    List<ScopeLocal<Object>> locals = new ArrayList<>();
    locals.add(ScopeLocal.withInitial(() -> locals.get(1).get()));
    locals.add(ScopeLocal.withInitial(() -> locals.get(0).get()));

    assertThatIllegalStateException()
        .isThrownBy(() -> locals.get(0).get(a))
        .withMessageContaining("Cycle");
    a.run(() -> locals.get(1).set("broken"));
    assertThat(locals.get(0).get(a)).isEqualTo("broken");
  }

  @Test
  void aCycleAcrossThreadsIsAnErrorAndNotAHang() {
    CountDownLatch bothMaking = new CountDownLatch(2);
    List<ScopeLocal<Object>> locals = new ArrayList<>();
    for (int other : List.of(1, 0)) {
      locals.add(
          ScopeLocal.withInitial(
              () -> {
                bothMaking.countDown();
                await(bothMaking);
                return locals.get(other).get();
              }));
    }

    for (Future<?> reader : locals.stream().map(local -> inThread(() -> local.get(a))).toList()) {
      assertThatThrownBy(reader::get).cause().hasMessageContaining("Cycle");
    }
  }

  @Test
  void aValueThatRefersToItsScopeIsFreedWithIt() {
    ScopeLocal<Scope> made = ScopeLocal.withInitial(Scope::getCurrent);
    ScopeLocal<Scope> inherited = ScopeLocal.inheritable();
    TaskLocal<Scope> task = new TaskLocal<>();
    events.addAll(List.of(made, inherited, task));

    Gc.awaitCollected(
        inDroppedScope(
            () -> {
              inherited.set(made.get());
              task.set(made.get());
            }));
  }

  @Test
  void aDroppedVariableFreesItsValuesEvenTheRoots() {
    List<WeakReference<Object>> values = new ArrayList<>();
    for (Scope scope : List.of(ROOT, a)) {
      scope.run(() -> values.add(setAndDrop(new ScopeLocal<>())));
      scope.run(() -> values.add(setAndDrop(ScopeLocal.inheritable())));
    }

    values.forEach(Gc::awaitCollected);
  }

  private WeakReference<Object> setAndDrop(ScopeLocal<Object> local) {
    Object value = new Object();
    local.set(value);
    events.add(new Scope());
    return new WeakReference<>(value);
  }

  @Test
  void aMillionDroppedVariablesGrowNoScope() {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (int i = 0; i < 1_000_000; i++) {
      new ScopeLocal<Integer>().set(i);
    }
    ScopeLocal<String> latest = new ScopeLocal<>();
    Runnable useAScope = () -> new Scope().run(() -> latest.set("value"));
    useAScope.run();

    long before = threads.getCurrentThreadAllocatedBytes();
    useAScope.run();

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1024);
  }

  @Test
  void aLongLivedScopeDoesNotKeepRoomForDroppedVariables() {
    long before = usedHeap();
    for (int round = 0; round < 10; round++) {
      a.run(() -> IntStream.range(0, 20_000).forEach(n -> new ScopeLocal<Integer>().set(n)));
      System.gc();
    }

    // Keeping a binding and a key for each would take over 20 MB.
    assertThat(Gc.collectUntil(() -> usedHeap() - before < 12 << 20, Duration.ofSeconds(30)))
        .isTrue();
  }

  @Test
  void anInheritableValueIsCopiedWhenTheScopeIsConstructed() {
    ScopeLocal<String> zone = ScopeLocal.inheritable();
    zone.set("Oslo");
    Scope first = new Scope();
    zone.set("Tokyo");
    Scope second = new Scope();
    assertThat(zone.get(first)).isEqualTo("Oslo");

    first.run(() -> zone.set("Chicago"));
    Scope child = first.call(Scope::new);
    first.run(() -> zone.set("UTC"));

    assertThat(Stream.of(a, first, second, child, ROOT).map(zone::get))
        .containsExactly(null, "UTC", "Tokyo", "Chicago", "Tokyo");
    zone.remove();
    child.run(zone::remove);
    assertThat(Stream.of(second, child, new Scope()).map(zone::get))
        .containsExactly("Tokyo", null, null);
  }

  @Test
  void anInheritableValueIsSharedByTheScopesThreads() throws Exception {
    ScopeLocal<String> zone = ScopeLocal.inheritable();

    inThread(Executors.callable(a.bind(() -> zone.set("Oslo")))).get();

    assertThat(zone.get(a)).isEqualTo("Oslo");
  }
}
