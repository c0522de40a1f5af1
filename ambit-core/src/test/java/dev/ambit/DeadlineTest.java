package dev.ambit;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeadlineTest extends CoreFixture {
  private final Operation operation = Operation.start("search");

  @AfterEach
  void close() {
    operation.close();
  }

  private static Duration left(Operation operation) {
    return operation.remaining().orElseThrow();
  }

  @Test
  void itCancelsTheOperationAndThoseInside() throws Exception {
    try (Operation inner = operation.call(() -> Operation.start("inner"))) {
      CompletableFuture<Scope> told = new CompletableFuture<>();
      inner.run(() -> inner.onCancel(() -> told.complete(Scope.getCurrent())));
      inner.throwIfCancelled();

      operation.cancelAfter(ofMillis(5));

      assertThat(told.get(60, SECONDS)).isSameAs(inner.scope());
      assertThat(inner.remaining()).contains(ZERO);
      assertThat(inner.isAborted()).isFalse();
      assertThatThrownBy(inner::throwIfCancelled)
          .isInstanceOf(CancellationException.class)
          .hasMessage("The operation \"inner\" has passed its deadline");
    }
  }

  @Test
  void itCanOnlyBeBroughtForward() {
    assertThat(operation.remaining()).isEmpty();
    operation.cancelAfter(ChronoUnit.FOREVER.getDuration());
    assertThat(left(operation)).isGreaterThan(Duration.ofDays(36_500));
    operation.cancelAfter(ofHours(2));
    operation.cancelAfter(ofHours(3));
    assertThat(left(operation)).isBetween(ofHours(1), ofHours(2));
    assertThat(operation.isCancelled()).isFalse();

    operation.cancelAfter(ofMillis(-1));

    assertThat(operation.isCancelled()).isTrue();
    assertThat(operation.remaining()).contains(ZERO);
  }

  @Test
  void anInnerOperationHasTheEarliestOfThoseThatHaveNotEnded() {
    Operation middle = operation.call(() -> Operation.start("middle"));
    try (Operation inner = middle.call(() -> Operation.start("inner"))) {
      inner.cancelAfter(ofHours(6));
      operation.cancelAfter(ofHours(4));
      middle.cancelAfter(ofHours(2));
      assertThat(left(inner)).isBetween(ofHours(1), ofHours(2));
      assertThat(left(operation)).isBetween(ofHours(3), ofHours(4));

      middle.close();
      assertThat(middle.remaining()).isEmpty();
      assertThat(left(inner)).isBetween(ofHours(3), ofHours(4));
      operation.close();
      assertThat(left(inner)).isBetween(ofHours(5), ofHours(6));
    }
  }

  @Test
  void anOperationStartedInAShieldHasNoneOfTheOuterOnesFate() {
    operation.cancelAfter(ofHours(1));
    try (Operation own =
        operation.call(() -> Operation.callShielded(() -> Operation.start("own")))) {
      operation.abort();

      assertThat(own.remaining()).isEmpty();
      assertThat(own.isCancelled()).isFalse();
      assertThatThrownBy(operation::throwIfCancelled).hasMessageEndingWith("was aborted");
    }
  }

  @Test
  void theEndRemovesIt() {
    Gc.awaitCollected(endedWithDeadline(true));
    Gc.awaitCollected(endedWithDeadline(false));
  }

  private static WeakReference<Operation> endedWithDeadline(boolean setBeforeTheEnd) {
    Operation ended = Operation.start("ended");
    if (!setBeforeTheEnd) {
      ended.close();
    }
    ended.cancelAfter(ofHours(1));
    ended.close();
    assertThat(ended.remaining()).isEmpty();
    return new WeakReference<>(ended);
  }

  @Test
  void manyCostLittleAndLeaveNothing() {
    int count = Integer.getInteger("deadlines", 100_000);
    List<Operation> pending = new ArrayList<>(count);
    long empty = usedHeap();
    for (int i = 0; i < count; i++) {
      pending.add(Operation.start("pending"));
    }
    long without = usedHeap();
    for (int i = 0; i < count; i++) {
      pending.get(i).cancelAfter(ofHours(1 + i % 24));
    }
    assertThat((usedHeap() - without) / count).as("bytes for each").isLessThan(300);

    pending.forEach(Operation::close);
    pending.clear();

    // The serial collector leaves some dead objects in place in three of four full collections.
    assertThat(Gc.collectUntil(() -> (usedHeap() - empty) / count < 16, ofSeconds(30)))
        .as("under 16 bytes are left of each")
        .isTrue();
  }
}
