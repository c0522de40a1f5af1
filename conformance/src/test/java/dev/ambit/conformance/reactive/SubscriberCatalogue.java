package dev.ambit.conformance.reactive;

import dev.ambit.conformance.harness.Catalogue;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.stream.Stream;

/** Publishers and subscribers that an application writes itself. */
public final class SubscriberCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "signals run as the subscriber, and methods that only share their names as the caller",
        stage ->
            turn -> {
              Inbox inbox = stage.keep(new Inbox(turn.wrap(turn.probe(3))));
              new Source().subscribe(inbox);
              turn.asOther(
                  other -> {
                    inbox.caller = other.probe(6);
                    inbox.poll();
                    inbox.cancel();
                    inbox.dispose();
                    inbox.request(1);
                    inbox.onSuccess("");
                    inbox.onNext(1);
                    inbox.onNext("by its own type");
                    ((Flow.Subscriber<String>) inbox).onNext("by the interface");
                    inbox.onComplete();
                  });
            });
    scenarios.add(
        "reflection shows a subscriber's own fields",
        stage ->
            turn -> {
              List<String> names =
                  Stream.of(Inbox.class.getDeclaredFields()).map(Field::getName).sorted().toList();
              stage.check(names.equals(List.of("caller", "subscriber")), "It has " + names);
            });
  }

  private static final class Source implements Flow.Publisher<String> {
    @Override
    public void subscribe(Flow.Subscriber<? super String> subscriber) {}
  }

  private static final class Inbox implements Flow.Subscriber<String> {
    private final Runnable subscriber;
    Runnable caller = () -> {};

    Inbox(Runnable subscriber) {
      this.subscriber = subscriber;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {}

    @Override
    public void onNext(String item) {
      subscriber.run();
    }

    void onNext(Integer unused) {
      caller.run();
    }

    @Override
    public void onError(Throwable failure) {}

    @Override
    public void onComplete() {
      subscriber.run();
    }

    void poll() {
      caller.run();
    }

    void cancel() {
      caller.run();
    }

    void dispose() {
      caller.run();
    }

    void request(long unused) {
      caller.run();
    }

    void onSuccess(String unused) {
      caller.run();
    }
  }
}
