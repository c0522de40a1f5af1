package dev.ambit.conformance.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.testing.Gc;
import example.flights.Flights;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What each form of rule promises. {@link RuleFileTest} runs these with their rules. */
class RuleCases {
  static final String RULES =
      """
      queued     example.flights.Flights#submit(0)
      owned      example.flights.Flights$Booking#remind
      owned-last example.flights.Flights$Booking#finish
      callback   dev.ambit.conformance.deployment.RuleCases$Keeper#keep(0)
      callback   dev.ambit.conformance.deployment.RuleCases$Keeper#keepHidden(0)
      shared     dev.ambit.conformance.deployment.RuleCases$Eager#<init>
      shared     example.app.*#*
      shared     dev.ambit.conformance.deployment.RuleCases$Wholly#*
      shared     dev.ambit.conformance.deployment.RuleCases$Twice#where
      owned-last dev.ambit.conformance.deployment.RuleCases$Twice#where
      """;

  private final Flights flights = new Flights();
  private final List<Scope> seen = new ArrayList<>();
  private final Scope ann = new Scope();
  private final Scope bob = new Scope();

  private void note() {
    seen.add(Scope.getCurrent());
  }

  private record Job(int rank, Runnable body) implements Flights.Job {
    @Override
    public void work() {
      body.run();
    }

    @Override
    public int compareTo(Flights.Job other) {
      return Integer.compare(rank, ((Job) other).rank);
    }
  }

  private interface Hidden {
    Scope where();
  }

  private static final class Keeper {
    static <T, R> Function<T, R> keep(Function<T, R> function) {
      return function;
    }

    static Hidden keepHidden(Hidden hidden) {
      return hidden;
    }
  }

  private static final class Eager {
    final Scope scope = Scope.getCurrent();

    Eager() {
      this(false);
    }

    Eager(boolean fail) {
      if (fail) {
        throw new IllegalStateException();
      }
    }
  }

  private static final class Wholly {
    static Scope where() {
      return Scope.getCurrent();
    }
  }

  private static final class Twice {
    Scope where(boolean fail) {
      if (fail) {
        throw new IllegalStateException();
      }
      return Scope.getCurrent();
    }
  }

  @Test
  void twoRulesForOneMethodLeaveItsCallerInItsScope() {
    Twice twice = ann.call(Twice::new);

    bob.run(
        () -> {
          seen.add(twice.where(false));
          note();
          assertThatThrownBy(() -> twice.where(true)).isInstanceOf(IllegalStateException.class);
          note();
        });

    assertThat(seen).containsExactly(Scope.getRootScope(), bob, bob);
  }

  @Test
  void aQueuedTaskHoldsItsOperationAndKeepsItsPlace() {
    Operation operation = Operation.start("queued");
    operation.scope().run(() -> flights.submit(new Job(2, this::note), false));
    flights.submit(new Job(1, this::note), false);
    operation.close();
    CompletableFuture<?> ended = operation.whenEnded().toCompletableFuture();
    assertThat(ended).isNotDone();

    bob.run(flights::work);

    assertThat(seen).containsExactly(Scope.getRootScope(), operation.scope());
    assertThat(ended).isDone();
  }

  @Test
  void aQueuedTaskThatIsRefusedOrThrownAwayLetsGo() {
    Operation refused = Operation.start("refused");
    assertThatThrownBy(
            () -> refused.scope().run(() -> flights.submit(new Job(1, this::note), true)))
        .hasMessage("refused");
    refused.close();
    assertThat(refused.whenEnded().toCompletableFuture()).isDone();

    Operation cleared = Operation.start("cleared");
    cleared.scope().run(() -> flights.submit(new Job(1, this::note), false));
    cleared.close();
    flights.clear();
    CompletableFuture<?> ended = cleared.whenEnded().toCompletableFuture();
    Gc.collectUntil(ended::isDone, Waits.PATIENCE);
    assertThat(ended).isDone();
  }

  @Test
  void anOwnedObjectKeepsItsMakersScopeUntilItsLastMethod() {
    Flights.Booking booking = ann.call(Flights.Booking::new);

    bob.run(
        () -> {
          booking.remind(this::note);
          booking.finish(this::note);
          booking.remind(this::note);
          note();
        });

    assertThat(seen).containsExactly(ann, ann, Scope.getRootScope(), bob);
  }

  @Test
  void whatACallbackThrowsComesOutUnchanged() {
    IOException thrown = new IOException();
    ann.run(
        () ->
            flights.await(
                "LH1",
                (flight, gate) -> {
                  throw thrown;
                }));
    assertThatThrownBy(() -> flights.land("LH1")).isSameAs(thrown);

    Function<String, String> sneaky = ann.call(() -> Keeper.keep(text -> sneak(thrown)));
    assertThatThrownBy(() -> sneaky.apply("")).isSameAs(thrown);
    assertThat(Scope.getCurrent()).isEqualTo(Scope.getRootScope());
  }

  @SuppressWarnings("unchecked") // As Kotlin throws.
  private static <E extends Throwable> String sneak(Throwable thrown) throws E {
    throw (E) thrown;
  }

  @Test
  void aCallbackKeepsItsOtherInterfacesAndItsCompositions() {
    class Both implements Function<String, Scope>, Runnable {
      @Override
      public Scope apply(String text) {
        return Scope.getCurrent();
      }

      @Override
      public void run() {}
    }
    Both both = new Both();

    Function<String, Scope> kept = ann.call(() -> Keeper.keep(both));

    assertThat(kept).isInstanceOf(Runnable.class).isEqualTo(both).hasToString(both.toString());
    assertThat(bob.call(() -> kept.andThen(scope -> scope).apply(""))).isEqualTo(ann);
    assertThat(Keeper.keep(null)).isNull();
    assertThat(Keeper.<String, String>keep(Function.identity()).apply("the JDK's"))
        .isEqualTo("the JDK's");
  }

  @Test
  void aCallbacksInterfaceNeedNotBePublic() {
    Hidden kept = ann.call(() -> Keeper.keepHidden(Scope::getCurrent));

    assertThat(bob.call(kept::where)).isEqualTo(ann);
  }

  @Test
  void aConstructorOrAWholeClassCanBeShared() {
    ann.run(
        () -> {
          assertThat(new Eager().scope).isEqualTo(Scope.getRootScope());
          assertThatThrownBy(() -> new Eager(true)).isInstanceOf(IllegalStateException.class);
          assertThat(Wholly.where()).isEqualTo(Scope.getRootScope());
          assertThat(Scope.getCurrent()).isEqualTo(ann);
        });
  }
}
