package dev.ambit.stress.races;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** Races for an operation's end. Each result is the task's outcome, and how often it was closed. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class EndRaces {
  private EndRaces() {}

  /** The owner's close and the last hold's release, against a new hand-off. */
  @JCStressTest
  @Outcome(id = "1, 1", expect = Expect.ACCEPTABLE, desc = "The hand-off came in time")
  @Outcome(id = "0, 1", expect = Expect.ACCEPTABLE, desc = "The end came first")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class NewHandOff {
    private final Held held = new Held();
    private final CompletableFuture<String> lastHold = new CompletableFuture<>();

    public NewHandOff() {
      held.operation.holdUntil(lastHold);
    }

    @Actor
    public void letGo() {
      held.operation.close();
      lastHold.complete("");
    }

    @Actor
    public void handOff() {
      held.handOff();
      held.runQueued();
    }

    @Arbiter
    public void judge(II_Result result) {
      result.r1 = held.outcome;
      result.r2 = held.closes.get();
    }
  }

  /** The owner's close, against the last holder making a new hand-off and finishing. */
  @JCStressTest
  @Outcome(id = "1, 1", expect = Expect.ACCEPTABLE, desc = "Held throughout, and closed once")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class LastHolderHandsOn {
    private final Held held = new Held();
    private final CompletableFuture<String> lastHold = new CompletableFuture<>();

    public LastHolderHandsOn() {
      held.operation.holdUntil(lastHold);
    }

    @Actor
    public void close() {
      held.operation.close();
    }

    @Actor
    public void handOn() {
      held.handOff();
      lastHold.complete("");
      held.runQueued();
    }

    @Arbiter
    public void judge(II_Result result) {
      result.r1 = held.outcome;
      result.r2 = held.closes.get();
    }
  }

  /** One thread publishes a ticket and cancels it, while another tries to run it. */
  @JCStressTest
  @Outcome(id = "1, 1", expect = Expect.ACCEPTABLE, desc = "It ran, held")
  @Outcome(id = "-1, 1", expect = Expect.ACCEPTABLE, desc = "It was cancelled, and let go")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class TicketRedeemedOnce {
    private final Held held = new Held();

    @Actor
    public void submitAndCancel() {
      Future<?> future = held.handOff();
      held.operation.close();
      future.cancel(false);
    }

    @Actor
    public void run() {
      held.runQueued();
    }

    @Arbiter
    public void judge(II_Result result) {
      result.r1 = held.outcome;
      result.r2 = held.closes.get();
    }
  }
}
