package dev.ambit.stress.races;

import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.I_Result;

/** Races on a scope's variables. */
public final class SlotRaces {
  private SlotRaces() {}

  /** Two threads add enough variables to one scope that its table grows under both. */
  @JCStressTest
  @Outcome(id = "24", expect = Expect.ACCEPTABLE, desc = "No write was lost")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class Growth {
    private static final List<ScopeLocal<Integer>> LOCALS =
        Stream.generate(ScopeLocal<Integer>::new).limit(24).toList();

    private final Scope scope = new Scope();

    @Actor
    public void first() {
      scope.run(() -> LOCALS.subList(0, 12).forEach(local -> local.set(1)));
    }

    @Actor
    public void second() {
      scope.run(() -> LOCALS.subList(12, 24).forEach(local -> local.set(1)));
    }

    @Arbiter
    public void count(I_Result result) {
      result.r1 = (int) LOCALS.stream().filter(local -> local.get(scope) != null).count();
    }
  }

  /** Two threads ask for an initial value. Its field is plain, so this also tests publication. */
  @JCStressTest
  @Outcome(id = "1, 1, 1", expect = Expect.ACCEPTABLE, desc = "Made once, and seen whole by both")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class InitialValue {
    private static final ScopeLocal<AtomicInteger> MADE =
        ScopeLocal.withInitial(AtomicInteger::new);
    private static final ScopeLocal<int[]> VALUE =
        ScopeLocal.withInitial(
            () -> new int[] {Objects.requireNonNull(MADE.get()).incrementAndGet()});

    private final Scope scope = new Scope();

    @Actor
    public void first(III_Result result) {
      result.r1 = Objects.requireNonNull(VALUE.get(scope))[0];
    }

    @Actor
    public void second(III_Result result) {
      result.r2 = Objects.requireNonNull(VALUE.get(scope))[0];
    }

    @Arbiter
    public void count(III_Result result) {
      result.r3 = Objects.requireNonNull(MADE.get(scope)).get();
    }
  }

  /** A bound task, and so its frame and values, reaches another thread through a data race. */
  @JCStressTest
  @Outcome(
      id = {"-1", "7"},
      expect = Expect.ACCEPTABLE,
      desc = "Not yet seen, or seen whole")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class FramePublication {
    private static final TaskLocal<Integer> VALUE = new TaskLocal<>();

    private final Scope scope = new Scope();
    private @Nullable Supplier<Integer> published;

    @Actor
    public void publish() {
      scope.run(
          () -> {
            VALUE.set(7);
            published = scope.bindSupplier(() -> Objects.requireNonNullElse(VALUE.get(), 0));
          });
    }

    @Actor
    public void run(I_Result result) {
      Supplier<Integer> task = published;
      result.r1 = task == null ? -1 : task.get();
    }
  }
}
