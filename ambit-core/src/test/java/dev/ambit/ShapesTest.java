package dev.ambit;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The further kinds of variable, of bound function and of propagating executor. */
class ShapesTest extends CoreFixture {
  @Test
  void aStrictVariableRefusesTheRoot() {
    ScopeLocal<String> user = ScopeLocal.strict();
    ScopeLocal<Boolean> made = ScopeLocal.strict(() -> events.add("made"));
    a.run(() -> user.set("ann"));

    for (ThrowingCallable use :
        List.<ThrowingCallable>of(
            user::get, () -> user.set("bo"), user::remove, () -> user.get(ROOT), made::get)) {
      assertThatIllegalStateException().isThrownBy(use).withMessageContaining("scope.bind");
    }
    assertThat(events).isEmpty();
    assertThat(user.get(a)).isEqualTo("ann");
    assertThat(user.get(b)).isNull();
    assertThat(List.of(made.get(a), made.get(a))).containsOnly(true);
    assertThat(events).hasSize(1);
  }

  @Test
  void anInitialValueIsTheTasksOwnWrite() {
    TaskLocal<List<String>> tags = TaskLocal.withInitial(ArrayList::new);
    a.run(
        () -> {
          var before = a.bindSupplier(tags::get);
          tags.get().add("a");
          assertThat(a.bindSupplier(tags::get).get()).isSameAs(tags.get()).containsExactly("a");
          assertThat(before.get()).isEmpty();
          tags.remove();
          assertThat(tags.get()).isEmpty();
        });
  }

  @Test
  void aNewScopeStartsWithWhatTheRootSetButNotWithWhatItMade() {
    TaskLocal<List<String>> tags = TaskLocal.withInitial(ArrayList::new);
    tags.get().add("made");
    assertThat(tags.get()).containsExactly("made");
    assertThat(new Scope().call(tags::get)).isEmpty();

    tags.set(List.of("set"));
    assertThat(new Scope().call(tags::get)).containsExactly("set");
    tags.remove();
    assertThat(tags.get()).isEmpty();
  }

  @Test
  void functionsOfTwoArgumentsAndPredicatesRunInTheirScope() {
    assertThat(a.bindBiFunction((x, y) -> List.of(x, y, Scope.getCurrent())).apply(1, 2))
        .containsExactly(1, 2, a);
    assertThat(b.bindPredicate(a.bindPredicate(x -> x == Scope.getCurrent())).test(b)).isTrue();
    a.bindBiConsumer((x, y) -> events.addAll(List.of(x, y, Scope.getCurrent()))).accept(1, 2);
    assertThat(events).containsExactly(1, 2, a);
  }

  @Test
  void aPlainExecutorsTaskHoldsItsOperationAndRunsInIt() {
    List<Runnable> queued = new ArrayList<>();
    Executor executor = Scope.propagating(queued::add);
    Operation operation = Operation.start("queued");
    operation.run(() -> executor.execute(this::noteScope));
    operation.close();
    assertThat(hasEnded(operation)).isFalse();

    b.run(queued.get(0));

    assertThat(events).containsExactly(operation.scope());
    assertThat(hasEnded(operation)).isTrue();
    assertThat(Scope.propagating(executor)).isSameAs(executor);
  }

  @Test
  void aDelayedTaskHasItsScopeAndAPeriodicOneTheRoot() throws Exception {
    ScheduledExecutorService timer =
        owned(Scope.propagating(Executors.newSingleThreadScheduledExecutor()));
    CompletableFuture<Scope> periodic = new CompletableFuture<>();
    Operation operation = Operation.start("timers");
    try (operation;
        Scope.Entry inside = operation.scope().enter()) {
      timer.schedule(this::noteScope, 1, MILLISECONDS).get();
      timer.schedule(b.bind(this::noteScope), 1, MILLISECONDS).get();
      events.add(timer.schedule(Scope::getCurrent, 1, MILLISECONDS).get());
      Future<?> unused = timer.schedule(this::noteScope, 1, HOURS);
      unused = timer.scheduleAtFixedRate(() -> periodic.complete(Scope.getCurrent()), 0, 1, HOURS);
    }

    awaitEnd(operation);
    assertThat(events).containsExactly(operation.scope(), b, operation.scope());
    assertThat(periodic.get()).isSameAs(ROOT);
  }
}
