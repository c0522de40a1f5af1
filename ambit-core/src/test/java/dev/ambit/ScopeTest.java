package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.testing.Gc;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ScopeTest extends CoreFixture {
  @Test
  void theRootIsCurrentUntilAnotherScopeRuns() {
    noteScope();
    a.run(this::noteScope);
    noteScope();

    assertThat(events).containsExactly(ROOT, a, ROOT);
  }

  @Test
  void runsNest() {
    a.run(
        () -> {
          b.run(this::noteScope);
          noteScope();
          a.run(this::noteScope);
          ROOT.run(this::noteScope);
          noteScope();
        });

    assertThat(events).containsExactly(b, a, a, ROOT, a);
  }

  @Test
  void whatTheBodyThrowsPassesThroughAndTheCallerIsBackInItsScope() {
    IOException checked = new IOException();
    Runnable failing =
        () -> {
          throw new StackOverflowError();
        };

    a.run(
        () -> {
          assertThatThrownBy(() -> b.run(failing)).isInstanceOf(StackOverflowError.class);
          assertThatThrownBy(
                  () ->
                      b.call(
                          () -> {
                            throw checked;
                          }))
              .isSameAs(checked);
          noteScope();
        });

    assertThat(events).containsExactly(a);
  }

  @Test
  void aRealStackOverflowLeavesTheThreadInItsScopeAndTheOperationFreeToEnd() {
    Operation operation = Operation.start("deep");
    Scope[] scopes = {a, b};

    operation
        .scope()
        .run(
            () -> {
              assertThatThrownBy(() -> recurse(scopes, 0)).isInstanceOf(StackOverflowError.class);
              noteScope();
            });
    operation.close();

    assertThat(events).containsExactly(operation.scope());
    assertThat(hasEnded(operation)).isTrue();
  }

  private static void recurse(Scope[] scopes, int depth) {
    scopes[depth % 2].run(() -> recurse(scopes, depth + 1));
  }

  @Test
  void aLambdaRunsInItsCallersScope() {
    Supplier<Scope> madeInA = a.call(() -> Scope::getCurrent);

    assertThat(b.call(madeInA::get)).isSameAs(b);
    assertThat(madeInA.get()).isSameAs(ROOT);
  }

  @Test
  void aScopeIsOnlyAnIdentity() throws IOException {
    assertThat(a).isNotEqualTo(b).isNotInstanceOf(Cloneable.class);
    try (ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream())) {
      assertThatThrownBy(() -> out.writeObject(a)).isInstanceOf(NotSerializableException.class);
    }
  }

  @Test
  void theRootSurvivesCollection() {
    WeakReference<Scope> root = new WeakReference<>(Scope.getRootScope());

    assertThat(Gc.survivesCollection(root)).isTrue();
    assertThat(root.get()).isSameAs(Scope.getRootScope()).isSameAs(Scope.getCurrent());
  }

  @Test
  void manyThreadsMayBeInOneScope() throws Exception {
    CyclicBarrier together = new CyclicBarrier(2);
    Callable<Scope> meet =
        () ->
            a.call(
                () -> {
                  together.await();
                  return Scope.getCurrent();
                });
    Future<Scope> other = inThread(meet);

    assertThat(meet.call()).isSameAs(a).isSameAs(other.get());
  }

  @Test
  void aScopeThatWasRunAndDroppedIsFreed() {
    Gc.awaitCollected(inDroppedScope(() -> {}));
  }

  @Test
  void aScopeKeepsNoLinkToTheOneThatItWasMadeInOrRunFrom() {
    WeakReference<Scope> outer =
        inDroppedScope(
            () -> {
              events.add(new Scope());
              a.run(() -> events.add(a.bind(() -> {})));
            });

    Gc.awaitCollected(outer);
  }

  @Test
  void aWeakMapsEntryGoesWithItsScope() {
    Map<Scope, String> names = Collections.synchronizedMap(new WeakHashMap<>());
    inDroppedScope(
        () -> {
          names.put(Scope.getCurrent(), "ann");
          assertThat(names).hasSize(1);
        });

    assertThat(Gc.collectUntil(names::isEmpty, Duration.ofSeconds(30))).isTrue();
  }

  @Test
  void anEmptyScopeTakesAtMost48Bytes() {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    Scope[] scopes = new Scope[100_000];

    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < scopes.length; i++) {
      scopes[i] = new Scope();
    }
    long each = (threads.getCurrentThreadAllocatedBytes() - before) / scopes.length;

    assertThat(each).isBetween(16L, 48L);
    assertThat(scopes).doesNotContainNull();
  }

  @Test
  void nullsAreRefusedAtOnce() {
    assertThatNullPointerException().isThrownBy(() -> a.run(null));
    assertThatNullPointerException().isThrownBy(() -> a.call(null));
    assertThatNullPointerException().isThrownBy(() -> a.bind((Runnable) null));
    assertThatNullPointerException().isThrownBy(() -> Scope.of(null));
    assertThatNullPointerException().isThrownBy(() -> Scope.onChange(null));
    assertThatNullPointerException().isThrownBy(() -> Scope.propagating(null));
  }

  @Test
  void entriesNestAndCloseOnce() {
    try (Scope.Entry outer = a.enter()) {
      Scope.Entry inner = b.enter();
      noteScope();
      inner.close();
      inner.close();
      noteScope();
    }

    assertThat(events).containsExactly(b, a);
  }

  @Test
  void anEntryClosedOutOfOrderIsRefusedAndCanStillBeClosed() {
    Scope.Entry outer = a.enter();
    Scope.Entry inner = b.enter();

    assertThatIllegalStateException()
        .isThrownBy(outer::close)
        .withMessageContaining("reverse order");
    assertThat(Scope.getCurrent()).isSameAs(b);
    inner.close();
    outer.close();
  }

  @Test
  void anEntryCannotBeClosedByAnotherThreadOrTask() {
    try (Scope.Entry entry = a.enter()) {
      Future<?> closing = inThread(Executors.callable(a.bind(entry::close)));

      assertThatThrownBy(closing::get).hasCauseInstanceOf(IllegalStateException.class);
      assertThatIllegalStateException().isThrownBy(a.bind(entry::close)::run);
      assertThat(Scope.getCurrent()).isSameAs(a);
    }
  }

  @Test
  void anEntryLeftOpenEndsWithTheRunAroundIt() {
    a.run(
        () -> {
          a.run(() -> events.add(b.enter()));
          assertThat(Scope.getCurrent()).isSameAs(a);
          events.add(b.enter());
        });
    ROOT.run(() -> events.add(b.enter()));

    assertThat(Scope.getCurrent()).isSameAs(ROOT);
  }

  @Test
  void aClosedEntryKeepsNeitherScope() {
    WeakReference<Scope> outer =
        inDroppedScope(
            () -> {
              try (Scope.Entry entry = a.enter()) {
                events.add(entry);
              }
            });

    Gc.awaitCollected(outer);
  }
}
