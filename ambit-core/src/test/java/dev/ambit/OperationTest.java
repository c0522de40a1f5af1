package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.ambit.testing.Gc;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OperationTest extends CoreFixture {
  private final Operation operation = Operation.start("checkout");
  private final Scope scope = operation.scope();

  private ScopeLocal<AutoCloseable> service(String name) {
    return ScopeLocal.closing(() -> () -> events.add(name));
  }

  @Test
  void anUnheldOperationEndsOnceAtItsClose() {
    service("closed").get(scope);
    assertThat(hasEnded(operation)).isFalse();

    operation.close();
    operation.close();

    assertThat(hasEnded(operation)).isTrue();
    assertThat(events).containsExactly("closed");
  }

  @Test
  void itRunsCodeInItsScopeAndStaysOpen() {
    operation.run(this::noteScope);
    events.add(operation.call(Scope::getCurrent));

    assertThat(events).containsExactly(scope, scope);
    assertThat(hasEnded(operation)).isFalse();
  }

  @Test
  void aScopeMadeInsideIsPartOfIt() {
    Scope inner = scope.call(Scope::new);
    ScopeLocal<AutoCloseable> service = ScopeLocal.closing(() -> this::noteScope);
    service.get(scope);
    service.get(inner);

    assertThat(inner.call(Operation::getCurrent)).containsSame(operation);
    assertThat(a.call(Operation::getCurrent)).isEmpty();
    assertThat(Operation.getCurrent()).isEmpty();
    operation.close();
    assertThat(events).containsExactly(inner, scope);
  }

  @Test
  void itInheritsAsAScopeDoes() {
    ScopeLocal<String> inherited = ScopeLocal.inheritable();
    a.run(() -> inherited.set("value"));

    try (Operation child = a.call(() -> Operation.start("child"))) {
      assertThat(inherited.get(child.scope())).isEqualTo("value");
    }
  }

  @Test
  void servicesCloseNewestFirstAndMayUseOlderOnes() {
    ScopeLocal<AutoCloseable> connection = service("connection");
    ScopeLocal<AutoCloseable> session =
        ScopeLocal.closing(
            () -> {
              AutoCloseable used = connection.get();
              return () -> events.add(connection.get() == used ? "session" : "another connection");
            });
    session.get(scope);
    operation.closeAtEnd(() -> events.add("container"));
    operation.closeAtEnd(() -> events.add("withdrawn")).close();

    operation.close();

    assertThat(events).containsExactly("container", "session", "connection");
  }

  @Test
  void replacedAndRemovedValuesAreClosedTooAndEachOnlyOnce() {
    ScopeLocal<AutoCloseable> service = service("opened");
    AutoCloseable given = () -> events.add("given");
    scope.run(
        () -> {
          service.get();
          service.set(given);
          service.remove();
          service.set(given);
        });

    operation.close();

    assertThat(events).containsExactly("given", "opened");
  }

  @Test
  void aCloseThatThrowsIsReportedAndDoesNotStopTheOthers() throws InterruptedException {
    IOException failure = new IOException();
    service("older").get(scope);
    operation.closeAtEnd(
        () -> {
          throw failure;
        });

    operation.close();

    assertThat(events).containsExactly("older");
    assertThat(nextWarning().getThrown()).isSameAs(failure);
    assertThat(operation.whenEnded().toCompletableFuture()).isCompleted();
  }

  @Test
  void servicesCloseWithoutTheThreadsInterruptWhichIsKept() {
    operation.closeAtEnd(() -> events.add(Thread.currentThread().isInterrupted()));

    Thread.currentThread().interrupt();
    operation.close();

    assertThat(Thread.interrupted()).isTrue();
    assertThat(events).containsExactly(false);
  }

  @Test
  void aServiceThatFailsToOpenIsTriedAgain() {
    IOException failure = new IOException();
    ScopeLocal<AutoCloseable> service =
        ScopeLocal.closing(
            () -> {
              if (events.add("open") && events.size() == 1) {
                throw failure;
              }
              return () -> events.add("close");
            });

    assertThatIllegalStateException().isThrownBy(() -> service.get(scope)).withCause(failure);
    service.get(scope);
    operation.close();

    assertThat(events).containsExactly("open", "open", "close");
  }

  @Test
  void aServiceIsRefusedOutsideAnyOperation() {
    for (Scope outside : List.of(ROOT, a)) {
      assertThatIllegalStateException()
          .isThrownBy(() -> service("never").get(outside))
          .withMessageContainingAll("outside any operation", "Operation.start");
    }
  }

  @Test
  void laterWorkIsInTheScopeButItsServicesAreRefused() {
    ScopeLocal<String> user = ScopeLocal.withInitial(() -> "ann");
    ScopeLocal<AutoCloseable> used = service("used");
    used.get(scope);
    operation.close();

    assertThat(user.get(scope)).isEqualTo("ann");
    for (Runnable late :
        List.<Runnable>of(
            used::get,
            service("unused")::get,
            () -> operation.holdUntil(new CompletableFuture<>()),
            () -> operation.closeAtEnd(() -> events.add("late")))) {
      assertThatIllegalStateException()
          .isThrownBy(() -> scope.run(late))
          .withMessageContainingAll("checkout", "holdUntil");
    }
    assertThat(events).containsExactly("used", "late");
  }

  @Test
  void codeRunningInItHoldsIt() {
    service("closed").get(scope);

    scope.run(
        () -> {
          operation.close();
          events.add("still running");
        });

    assertThat(events).containsExactly("still running", "closed");
  }

  @Test
  void aBoundTaskThatIsNotRunningDoesNotHoldIt() {
    events.add(scope.bind(() -> {}));

    operation.close();

    assertThat(hasEnded(operation)).isTrue();
  }

  @Test
  void holdUntilLastsUntilEveryStageCompletesInAnyWay() {
    List<CompletableFuture<String>> stages =
        Stream.generate(CompletableFuture<String>::new).limit(3).toList();
    stages.forEach(operation::holdUntil);
    operation.holdUntil(CompletableFuture.completedStage("already"));
    operation.close();

    stages.get(0).complete("done");
    stages.get(1).completeExceptionally(new IOException());
    assertThat(hasEnded(operation)).isFalse();
    stages.get(2).cancel(false);
    assertThat(hasEnded(operation)).isTrue();
  }

  @Test
  void whenEndedComesAfterTheServicesAndCannotBeCompletedFromOutside() {
    service("closed").get(scope);
    operation.whenEnded().thenRun(() -> events.add("ended"));
    operation.whenEnded().toCompletableFuture().complete(null);

    operation.close();

    assertThat(events).containsExactly("closed", "ended");
  }

  @Test
  void cancelRunsEachActionOnceInOrderAndInItsScope() throws InterruptedException {
    a.run(() -> operation.onCancel(this::noteScope));
    operation.onCancel(() -> events.add("withdrawn")).close();
    operation.onCancel(() -> List.of().get(0));
    operation.onCancel(() -> events.add(operation.isCancelled()));

    b.run(operation::cancel);
    operation.cancel();
    operation.onCancel(() -> events.add("late"));

    assertThat(events).containsExactly(a, true, "late");
    assertThat(nextWarning().getMessage()).contains("onCancel", "checkout");
    assertThat(hasEnded(operation)).isFalse();
  }

  @Test
  void cancelAfterTheEndDoesNothing() {
    operation.onCancel(() -> events.add("cancelled"));
    operation.close();

    operation.cancel();

    assertThat(operation.isCancelled()).isFalse();
    assertThat(events).isEmpty();
  }

  @Test
  void closeWithinForcesTheEndAndNamesTheHolder() throws Exception {
    CompletableFuture<String> work = new CompletableFuture<>();
    operation.holdUntil(work);
    operation.onCancel(() -> events.add("cancelled"));
    service("closed").get(scope);

    operation.closeWithin(Duration.ofMillis(10));
    awaitEnd(operation);
    work.complete("too late");

    assertThat(events).containsExactly("cancelled", "closed");
    assertThat(nextWarning().getMessage()).contains("checkout", "holdUntil");
  }

  @Test
  void closeWithinLeavesWorkThatFinishesInTimeAloneAndKeepsNothing() {
    CompletableFuture<String> work = new CompletableFuture<>();
    WeakReference<Scope> ended =
        inDroppedOperation(
            brief -> {
              brief.holdUntil(work);
              brief.onCancel(() -> events.add("cancelled"));
              brief.closeWithin(Duration.ofSeconds(Long.MAX_VALUE));
            });

    work.complete("in time");

    Gc.awaitCollected(ended);
    assertThat(events).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> operation.closeWithin(Duration.ofNanos(-1)));
  }

  @Test
  void neitherAnEndedNorAForgottenOperationIsKept() {
    Gc.awaitCollected(inDroppedOperation(Operation::close));
    Gc.awaitCollected(inDroppedOperation(forgotten -> {}));
    Gc.awaitCollected(scope.call(() -> inDroppedOperation(Operation::close)));
  }

  private static WeakReference<Scope> inDroppedOperation(Consumer<Operation> use) {
    Operation dropped = Operation.start("dropped");
    use.accept(dropped);
    return new WeakReference<>(dropped.scope());
  }
}
