package dev.ambit.conformance.reactive;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ambit.conformance.harness.Stage;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Reactor's {@code boundedElastic} on virtual threads, where one task's thread starts the next. */
public final class ReactorVirtualCatalogue implements OlderVersions {
  @Override
  public int minimumJdk() {
    return 21;
  }

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "subscribeOn, behind another operation's task",
        stage -> {
          Supplier<Scheduler> scheduler = oneAtATime(stage);
          return turn -> {
            turn.occupy(scheduler.get()::schedule);
            ReactorCatalogue.subscribe(
                stage, Mono.fromRunnable(turn.wrap(turn.heldProbe())).subscribeOn(scheduler.get()));
          };
        });
    scenarios.add(
        "schedule after a delay",
        stage -> {
          Supplier<Scheduler> scheduler = oneAtATime(stage);
          return turn ->
              stage.keep(scheduler.get().schedule(turn.wrap(turn.probe()), 1, MILLISECONDS));
        });
    scenarios.add(
        "a disposed task keeps nothing",
        stage -> {
          Supplier<Scheduler> scheduler = oneAtATime(stage);
          return turn -> {
            turn.occupy(scheduler.get()::schedule);
            stage.keep(scheduler.get().schedule(() -> {})).dispose();
          };
        });
    scenarios.add(
        "periodic tasks run in the root",
        stage -> {
          Supplier<Scheduler> scheduler = oneAtATime(stage);
          return turn -> ReactorCatalogue.repeat(turn, scheduler.get());
        });
  }

  private static Supplier<Scheduler> oneAtATime(Stage stage) {
    return stage.lazy(
        () -> {
          Scheduler scheduler =
              new Schedulers.Factory() {}.newThreadPerTaskBoundedElastic(
                  1, 100, Thread.ofVirtual().factory());
          scheduler.init();
          stage.atEnd(scheduler::dispose);
          return scheduler;
        });
  }
}
