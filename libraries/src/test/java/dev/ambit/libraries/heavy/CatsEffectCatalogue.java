package dev.ambit.libraries.heavy;

import static org.assertj.core.api.Assertions.assertThat;

import cats.effect.IO;
import cats.effect.kernel.Async;
import cats.effect.kernel.Ref;
import cats.effect.kernel.Resource;
import cats.effect.std.Dispatcher;
import cats.effect.std.Dispatcher$;
import cats.effect.std.Queue;
import cats.effect.std.Queue$;
import cats.effect.std.Semaphore;
import cats.effect.std.Semaphore$;
import cats.effect.unsafe.IORuntime;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import scala.Tuple2;
import scala.concurrent.duration.FiniteDuration;

/** Cats Effect's fibers, on a runtime that is first made inside an operation. */
@SuppressWarnings({"rawtypes", "unchecked"}) // Java cannot write the type of an effect type.
public final class CatsEffectCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a fiber sleeps, blocks, has a child, and is resumed by another operation",
        stage -> {
          Supplier<IORuntime> runtime = stage.lazy(() -> runtime(stage));
          return turn -> {
            Probe probe = turn.probe(6);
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
                    .productR(step.start().flatMap(child -> child.join()))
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
    dispatchers(scenarios, "parallel", () -> Dispatcher$.MODULE$.parallel(async()));
    dispatchers(scenarios, "sequential", () -> Dispatcher$.MODULE$.sequential(async()));
    workers(scenarios, "an unbounded queue", () -> Queue$.MODULE$.unbounded(async()));
    workers(scenarios, "a bounded queue", () -> Queue$.MODULE$.bounded(8, async()));
    workers(scenarios, "a queue of one", () -> Queue$.MODULE$.bounded(1, async()));
    workers(scenarios, "a synchronous queue", () -> Queue$.MODULE$.synchronous(async()));
    scenarios.add(
        "an operation's own producer and consumer",
        stage -> {
          IORuntime runtime = runtime(stage);
          return turn -> {
            Probe probe = turn.probe(2);
            Queue queue = run(Queue$.MODULE$.bounded(1, async()), runtime);
            IO<Object> take = io(queue.take()).map(probe::pass);
            IO<Object> offer = io(queue.offer("item"));
            run(take.productR(take).start().productL(offer.productR(offer)), runtime);
          };
        });
    scenarios.add(
        "a forked fiber takes a permit of a shared semaphore",
        stage -> {
          IORuntime runtime = runtime(stage);
          Semaphore permits = run(Semaphore$.MODULE$.apply(1, async()), runtime);
          IO<Object> borrow = IO.defer(() -> io(permits.acquire()).productR(io(permits.release())));
          return turn -> run(borrow.map(turn.probe()::pass).start(), runtime);
        });
  }

  /** One of the {@link Gaps}. */
  static Script modifies(Stage stage) {
    IORuntime runtime = runtime(stage);
    Ref shared = run(IO.ref("value"), runtime);
    return turn -> run(modify(shared).map(turn.probe()::pass), runtime);
  }

  private static IO<Object> modify(Ref reference) {
    return IO.defer(() -> io(reference.modify(value -> new Tuple2<>(value, value))));
  }

  private static void dispatchers(Scenarios scenarios, String kind, Supplier<Resource> resource) {
    for (boolean early : List.of(false, true)) {
      scenarios.add(
          "a " + kind + " dispatcher that " + (early ? "the root" : "an operation") + " allocates",
          stage -> {
            IORuntime runtime = runtime(stage);
            Supplier<Tuple2<Dispatcher, Object>> allocated =
                stage.lazy(() -> run(resource.get().allocated(async()), runtime));
            if (early) {
              stage.keep(allocated.get());
            }
            return Calls.overlapping(
                stage,
                () ->
                    turn -> {
                      Probe probe = turn.probe(2);
                      IO<String> step = IO.delay(() -> probe.pass("step"));
                      IO<String> effect = step.productR(IO.cede()).productR(step);
                      stage.keep(allocated.get()._1().unsafeToFuture(effect));
                    });
          });
    }
  }

  private static void workers(Scenarios scenarios, String kind, Supplier<Object> newQueue) {
    for (String start : List.of("forks", "runs and forgets", "runs for its result")) {
      scenarios.add(
          "a worker on " + kind + ", which an operation " + start,
          stage -> {
            IORuntime runtime = runtime(stage);
            return Calls.toListener(
                stage,
                witness -> {
                  Queue queue = run(newQueue.get(), runtime);
                  IO<?> worker =
                      io(queue.take())
                          .map(
                              message -> {
                                witness.see((String) message);
                                return message;
                              })
                          .foreverM();
                  if (start.equals("forks")) {
                    stage.keep(run(worker.start(), runtime));
                  } else if (start.endsWith("result")) {
                    stage.keep(worker.unsafeToCompletableFuture(runtime));
                  } else {
                    worker.unsafeRunAndForget(runtime);
                  }
                  return message -> run(queue.offer(message), runtime);
                });
          });
    }
  }

  private static Async async() {
    return IO.asyncForIO();
  }

  private static IO<Object> io(Object effect) {
    return (IO<Object>) effect;
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  private static <T> T run(Object effect, IORuntime runtime) {
    return (T) Waits.await(io(effect).unsafeToCompletableFuture(runtime));
  }

  private static IORuntime runtime(Stage stage) {
    IORuntime runtime = IORuntime.builder().build();
    stage.atEnd(() -> runtime.shutdown().apply());
    return runtime;
  }
}
