package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Operations that are started inside, or wait for, one another. */
class NestedOperationsTest extends CoreFixture {
  /** Far more than a stack has room for. */
  private static final int LONG = 20_000;

  private final Operation outer = Operation.start("outer");

  private static Operation inside(Operation around) {
    return around.scope().call(() -> Operation.start("inner"));
  }

  @Test
  void anInnerOperationHasItsOwnServicesAndEnd() {
    ScopeLocal<AutoCloseable> service = ScopeLocal.closing(() -> this::noteScope);
    Operation inner = inside(outer);
    service.get(outer.scope());
    service.get(inner.scope());
    assertThat(outer.isHeld()).isFalse();

    outer.close();
    assertThat(events).containsExactly(outer.scope());
    inner.close();

    assertThat(events).containsExactly(outer.scope(), inner.scope());
    assertThat(inner.isCancelled()).isFalse();
  }

  @Test
  void cancellationGoesInwardsInTheOrderOfStarting() {
    Operation first = inside(outer);
    Operation second = inside(outer);
    List<Operation> all = List.of(outer, first, inside(first), second);
    all.forEach(operation -> operation.onCancel(() -> events.add(operation)));

    outer.cancel();
    inside(second).onCancel(() -> events.add("started cancelled"));

    assertThat(events).startsWith(all.toArray()).endsWith("started cancelled").hasSize(5);
  }

  @Test
  void randomFamiliesAreCancelledAsTheirAncestrySays() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<Expected> family = new ArrayList<>(List.of(new Expected(null)));
      for (int step = 0; step < 40; step++) {
        Expected chosen = family.get(random.nextInt(family.size()));
        switch (random.nextInt(8)) {
          case 0 -> chosen.cancel(family);
          case 1, 2, 3 -> chosen.close();
          default -> family.add(new Expected(chosen));
        }
      }
      assertThat(family).as("seed " + seed).allMatch(Expected::agrees);
      family.forEach(Expected::close);
    }
  }

  /** An operation, and what the rules say of it. */
  private static final class Expected {
    final List<Expected> ancestors = new ArrayList<>();
    final AtomicInteger told = new AtomicInteger();
    final Operation real;
    boolean ended;
    boolean cancelled;

    Expected(Expected parent) {
      if (parent != null) {
        ancestors.addAll(parent.ancestors);
        ancestors.add(parent);
      }
      cancelled = ancestors.stream().anyMatch(around -> around.cancelled && !around.ended);
      real = parent == null ? Operation.start("first") : inside(parent.real);
      real.onCancel(told::incrementAndGet);
    }

    void close() {
      ended = true;
      real.close();
    }

    void cancel(List<Expected> family) {
      for (Expected other : family) {
        other.cancelled |=
            !ended && !other.ended && (other == this || other.ancestors.contains(this));
      }
      real.cancel();
    }

    boolean agrees() {
      return real.isCancelled() == cancelled && told.get() == (cancelled ? 1 : 0);
    }
  }

  @Test
  void cancellationReachesTheInnermostOfALongChain() {
    List<Operation> chain =
        Stream.iterate(outer, NestedOperationsTest::inside).limit(LONG).toList();

    outer.cancel();

    assertThat(chain).allMatch(Operation::isCancelled);
    chain.forEach(Operation::close);
  }

  @Test
  void aJobThatStartsItsNextRunKeepsNoEarlierOneAndCanStillBeCancelled() {
    Operation run = inside(outer);
    WeakReference<Scope> first = new WeakReference<>(run.scope());
    for (int i = 0; i < LONG; i++) {
      Operation next = inside(run);
      run.close();
      assertThat(hasEnded(run)).isTrue();
      run = next;
    }

    Gc.awaitCollected(first);
    outer.cancel();
    assertThat(run.isCancelled()).isTrue();
    run.close();
  }

  @Test
  void aForgottenOperationIsNotKeptByItsSibling() {
    WeakReference<Scope> forgotten = new WeakReference<>(inside(outer).scope());
    try (Operation sibling = inside(outer)) {
      outer.close();
      Gc.awaitCollected(forgotten);
    }
  }

  /** Returns a long list of operations, each of which was linked to the one before it. */
  private static List<Operation> linked(BiConsumer<Operation, Operation> earlierToLater) {
    List<Operation> chain = Stream.generate(() -> Operation.start("link")).limit(LONG).toList();
    for (int i = 1; i < LONG; i++) {
      earlierToLater.accept(chain.get(i - 1), chain.get(i));
    }
    return chain;
  }

  @Test
  void endsThatCauseOneAnotherAllHappenBeforeTheFirstCloseReturns() {
    for (BiConsumer<Operation, Operation> link :
        List.<BiConsumer<Operation, Operation>>of(
            Operation::closeAtEnd,
            (earlier, later) -> earlier.whenEnded().thenRun(later::close),
            (earlier, later) -> {
              later.holdUntil(earlier.whenEnded());
              later.close();
            })) {
      List<Operation> chain = linked(link);

      chain.get(0).close();

      assertThat(chain).allMatch(CoreFixture::hasEnded);
    }
  }

  @Test
  void aServiceFarDownAChainCanStillRunAnOperationToItsEnd() {
    AtomicInteger endedAtOnce = new AtomicInteger();
    List<Operation> chain =
        linked(
            (earlier, later) -> {
              later.closeAtEnd(
                  () -> {
                    Operation flush = Operation.start("flush");
                    flush.closeAtEnd(() -> {});
                    flush.close();
                    endedAtOnce.addAndGet(hasEnded(flush) ? 1 : 0);
                  });
              later.holdUntil(earlier.whenEnded());
              later.close();
            });

    chain.get(0).close();

    assertThat(endedAtOnce).hasValue(LONG - 1);
  }

  @Test
  void cancellationsThatCauseOneAnotherAllHappen() {
    List<Operation> chain = linked((earlier, later) -> earlier.onCancel(later::cancel));

    chain.get(0).cancel();

    assertThat(chain).allMatch(Operation::isCancelled).noneMatch(Operation::isHeld);
    chain.forEach(Operation::close);
  }
}
