package dev.ambit.libraries;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.harness.Waits;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.Supplier;

/** What Pekko and Akka both do. Each system is first made inside an operation. */
public final class ActorScenarios {
  /** A message that its actor acts out. It is not a task, which Ambit might follow by itself. */
  @FunctionalInterface
  public interface Message {
    void handle();
  }

  /** An actor and its system's scheduler. */
  public interface Actor {
    void tell(Message message);

    /** Returns what cancels the timer. */
    Runnable tellLater(Duration delay, Message message);

    void runLater(Runnable task);

    /** Starts one timer at a fixed rate and one with a fixed delay, and has the stage stop them. */
    void repeat(Runnable task);
  }

  private interface Play {
    void with(Actor actor, Stage stage, Turn turn) throws Exception;
  }

  private ActorScenarios() {}

  public static void addTo(Catalogue.Scenarios scenarios, Function<Stage, Actor> factory) {
    add(scenarios, factory, "several operations' messages in a mailbox", ActorScenarios::queue);
    add(scenarios, factory, "timers", ActorScenarios::timers);
    add(
        scenarios,
        factory,
        "an actor that tells itself for ever comes to the root",
        (actor, stage, turn) -> {
          CountDownLatch inRoot = new CountDownLatch(1);
          actor.tell(new Endless(actor, stage, inRoot));
          turn.afterwards(() -> Waits.await(inRoot));
        });
  }

  private static void add(
      Catalogue.Scenarios scenarios, Function<Stage, Actor> factory, String name, Play play) {
    scenarios.add(
        name,
        stage -> {
          Supplier<Actor> actor = stage.lazy(() -> factory.apply(stage));
          return turn -> play.with(actor.get(), stage, turn);
        });
  }

  private static void queue(Actor actor, Stage stage, Turn turn) throws Exception {
    CountDownLatch allSent = new CountDownLatch(1);
    Probe probe = turn.probe(2);
    actor.tell(() -> Waits.await(probe.pass(allSent)));
    turn.asOther(other -> actor.tell(other.probe()::run));
    actor.tell(probe::run);
    allSent.countDown();
  }

  private static void timers(Actor actor, Stage stage, Turn turn) {
    actor.runLater(turn.probe());
    stage.keep(actor.tellLater(Duration.ofMillis(1), turn.probe()::run));
    stage.keep(actor.tellLater(Duration.ofHours(1), turn.probe(0)::run)).run();
    actor.repeat(turn.rootProbe(4));
  }

  private record Endless(Actor actor, Stage stage, CountDownLatch inRoot) implements Message {
    @Override
    public void handle() {
      if (stage.subject().whoAmI() == null) {
        inRoot.countDown();
      } else {
        actor.tell(this);
      }
    }
  }
}
