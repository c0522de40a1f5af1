package dev.ambit.libraries.heavy;

import com.google.api.core.ApiFuture;
import com.google.api.core.ApiFutures;
import com.google.api.core.NanoClock;
import com.google.api.core.SettableApiFuture;
import com.google.api.gax.retrying.BasicResultRetryAlgorithm;
import com.google.api.gax.retrying.ExponentialRetryAlgorithm;
import com.google.api.gax.retrying.RetryAlgorithm;
import com.google.api.gax.retrying.RetrySettings;
import com.google.api.gax.retrying.RetryingFuture;
import com.google.api.gax.retrying.ScheduledRetryingExecutor;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** The futures and retries under Google Cloud's clients. Nothing here makes a connection. */
public final class GaxCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a future that another operation completes",
        stage ->
            turn -> {
              SettableApiFuture<String> answer = stage.keep(SettableApiFuture.create());
              Probe probe = turn.probe(2);
              ApiFuture<String> next = ApiFutures.transform(answer, probe::pass, Runnable::run);
              next.addListener(probe, Runnable::run);
              turn.asOther(other -> answer.set("answer"));
            });
    scenarios.add(
        "a call that is tried three times",
        stage ->
            Calls.overlapping(
                stage,
                () -> {
                  ScheduledRetryingExecutor<Integer> retries = retries(stage);
                  return turn -> {
                    Probe probe = turn.probe(4);
                    AtomicInteger attempts = new AtomicInteger();
                    // The first two attempts divide by zero.
                    RetryingFuture<Integer> call =
                        retries.createFuture(
                            () -> 1 / (probe.pass(attempts).incrementAndGet() / 3));
                    call.addListener(probe, Runnable::run);
                    call.setAttemptFuture(retries.submit(stage.keep(call)));
                  };
                }));
  }

  private static ScheduledRetryingExecutor<Integer> retries(Stage stage) {
    RetrySettings settings = RetrySettings.newBuilder().setMaxAttempts(3).build();
    return new ScheduledRetryingExecutor<>(
        new RetryAlgorithm<>(
            new BasicResultRetryAlgorithm<Integer>(),
            new ExponentialRetryAlgorithm(settings, NanoClock.getDefaultClock())),
        stage.scheduler(Executors.newSingleThreadScheduledExecutor()));
  }
}
