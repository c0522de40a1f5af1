package dev.ambit.libraries.heavy;

import static org.assertj.core.api.Assertions.assertThat;

import cats.effect.IO;
import cats.effect.unsafe.IORuntime;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import scala.concurrent.duration.FiniteDuration;

/** Cats Effect's fibers, on a runtime that is first made inside an operation. */
public final class CatsEffectCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a fiber sleeps, blocks, has a child, and is resumed by another operation",
        stage -> {
          Supplier<IORuntime> runtime = stage.lazy(() -> runtime(stage));
          return turn -> {
            Probe probe = turn.probe(5);
            CompletableFuture<String> answer = new CompletableFuture<>();
            CountDownLatch asked = new CountDownLatch(1);
            IO<String> step = IO.delay(() -> probe.pass("step"));
            IO<CompletableFuture<String>> ask =
                IO.delay(
                    () -> {
                      asked.countDown();
                      return answer;
                    });
            IO<String> program =
                step.productR(IO.sleep(FiniteDuration.create(1, TimeUnit.MILLISECONDS)))
                    .productR(IO.blocking(() -> probe.pass("blocked")))
                    .productR(step.both(step))
                    .productR(IO.fromCompletableFuture(ask))
                    .productR(step);
            CompletableFuture<String> result = program.unsafeToCompletableFuture(runtime.get());
            Waits.await(asked);
            turn.asOther(
                other -> {
                  answer.complete("answer");
                  Waits.await(
                      IO.delay(() -> "")
                          .map(other.probe()::pass)
                          .unsafeToCompletableFuture(runtime.get()));
                });
            assertThat(Waits.await(stage.keep(result))).isEqualTo("step");
          };
        });
  }

  private static IORuntime runtime(Stage stage) {
    IORuntime runtime = IORuntime.builder().build();
    stage.atEnd(() -> runtime.shutdown().apply());
    return runtime;
  }
}
