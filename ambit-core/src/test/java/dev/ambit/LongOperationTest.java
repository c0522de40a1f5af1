package dev.ambit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** An operation does not grow with the messages that it handles. */
class LongOperationTest extends CoreFixture {
  private static final int MESSAGES = 5_000;

  private final Operation operation = Operation.start("socket");
  private final List<Service> opened = new ArrayList<>();
  private final ScopeLocal<Service> service = ScopeLocal.closing(Service::new);

  private final class Service implements AutoCloseable {
    int closes;

    Service() {
      opened.add(this);
    }

    @Override
    public void close() {
      closes++;
    }
  }

  private CompletableFuture<Void> end() {
    return operation.whenEnded().toCompletableFuture();
  }

  @Test
  void askingForTheEndKeepsNothing() {
    Gc.awaitCollected(inDroppedScope(() -> assertThat(end()).isNotDone().isSameAs(end())));

    assertThatThrownBy(end().orTimeout(1, MILLISECONDS)::join)
        .hasCauseInstanceOf(TimeoutException.class);
    WeakReference<CompletableFuture<Void>> abandoned = new WeakReference<>(cancelledCopy());

    Gc.awaitCollected(abandoned);
    operation.close();
  }

  private CompletableFuture<Void> cancelledCopy() {
    CompletableFuture<Void> copy = end().copy();
    assertThat(copy.cancel(false)).isTrue();
    return copy;
  }

  @Test
  void oneCallerCannotCompleteAnothersFuture() {
    CompletableFuture<Void> all = CompletableFuture.allOf(end());
    CompletableFuture<Void> patient = end().orTimeout(1_000_000, MILLISECONDS);

    end().complete(null);
    end().cancel(true);
    end().completeExceptionally(new IllegalStateException());
    end().completeOnTimeout(null, 1, MILLISECONDS).join();
    end().completeAsync(() -> null).join();
    assertThatThrownBy(() -> end().obtrudeValue(null)).hasMessageContaining("copy()");
    assertThat(List.of(all, patient, end())).noneMatch(CompletableFuture::isDone);

    operation.close();
    assertThat(List.of(all, patient, end())).allSatisfy(each -> assertThat(each).isCompleted());
  }

  @Test
  void aRemovedValueDoesNotKeepItsScopeAndIsStillClosed() {
    Runnable message =
        () -> {
          service.get();
          service.set(new Service());
          service.remove();
        };

    Gc.awaitCollected(operation.scope().call(() -> inDroppedScope(message)));
    operation.close();

    assertThat(opened).hasSize(2).allMatch(each -> each.closes == 1);
  }

  @Test
  void valuesRemovedInInnerScopesDoNotPileUp() {
    assertFewStayOpen(
        shared ->
            new Scope()
                .run(
                    () -> {
                      service.get();
                      service.set(shared);
                      service.remove();
                    }));
  }

  @Test
  void replacedValuesDoNotPileUp() {
    assertFewStayOpen(shared -> service.set(new Service()));
  }

  private void assertFewStayOpen(Consumer<Service> message) {
    Service shared = ScopeLocal.closing(Service::new).get(operation.scope());
    for (int i = 0; i < MESSAGES; i++) {
      operation.scope().run(() -> message.accept(shared));
    }

    assertThat(shared.closes).isZero();
    assertThat(opened.subList(MESSAGES - 127, MESSAGES)).allMatch(each -> each.closes == 0);
    assertThat(opened.stream().filter(each -> each.closes == 0).count()).isLessThan(520);
    operation.close();
    assertThat(opened).hasSize(MESSAGES + 1).allMatch(each -> each.closes == 1);
  }

  @Test
  void valuesThatTakeTurnsAreClosedOnceAndOnlyAtTheEnd() {
    List<Service> pair = List.of(new Service(), new Service());
    for (int i = 0; i < MESSAGES; i++) {
      Service next = pair.get(i % 2);
      operation.scope().run(() -> service.set(next));
    }

    assertThat(pair).allMatch(each -> each.closes == 0);
    operation.close();
    assertThat(pair).allMatch(each -> each.closes == 1);
  }
}
