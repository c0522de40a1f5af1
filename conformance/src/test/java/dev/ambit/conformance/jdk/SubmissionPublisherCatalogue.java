package dev.ambit.conformance.jdk;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.function.Function;
import java.util.function.Supplier;

/** {@link SubmissionPublisher}. */
public final class SubmissionPublisherCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    add(scenarios, "the default executor", stage -> new SubmissionPublisher<>());
    add(
        scenarios,
        "a pool",
        stage -> new SubmissionPublisher<>(stage.executor(Executors.newSingleThreadExecutor()), 4));
    add(scenarios, "a direct executor", stage -> new SubmissionPublisher<>(Runnable::run, 4));
    scenarios.add(
        "a cancelled subscription keeps nothing",
        stage -> {
          SubmissionPublisher<String> publisher = stage.closing(new SubmissionPublisher<>());
          return turn -> {
            Subscriber subscriber = stage.keep(new Subscriber(turn.wrap(turn.probe())));
            publisher.subscribe(subscriber);
            Waits.await(subscriber.subscription).cancel();
          };
        });
  }

  private static void add(
      Scenarios scenarios, String executor, Function<Stage, SubmissionPublisher<String>> factory) {
    scenarios.add(
        "each subscriber hears another operation's items in its own, on " + executor,
        stage -> {
          Supplier<SubmissionPublisher<String>> publisher = stage.lazy(() -> factory.apply(stage));
          stage.afterAllTurns(
              () ->
                  stage.asOther(
                      other -> {
                        publisher.get().submit("item");
                        publisher.get().close();
                      }));
          return turn ->
              publisher.get().subscribe(stage.keep(new Subscriber(turn.wrap(turn.probe(3)))));
        });
  }

  private static final class Subscriber implements Flow.Subscriber<String> {
    final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final Runnable probe;

    Subscriber(Runnable probe) {
      this.probe = probe;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      probe.run();
      given.request(Long.MAX_VALUE);
      subscription.complete(given);
    }

    @Override
    public void onNext(String item) {
      probe.run();
    }

    @Override
    public void onError(Throwable failure) {
      probe.run();
    }

    @Override
    public void onComplete() {
      probe.run();
    }
  }
}
