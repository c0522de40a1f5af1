package dev.ambit.conformance.reactive;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static reactor.core.publisher.Sinks.EmitFailureHandler.FAIL_FAST;

import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.reactive.TrampolineScenarios.Trampoline;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Reactor's schedulers, and its hot and cached sources. */
public final class ReactorCatalogue implements OlderVersions {
  private static final Duration MOMENT = Duration.ofMillis(2);
  private static final Duration NEVER = Duration.ofDays(1);

  /** A subject whose users end each chain with {@code contextCapture()}. */
  public interface CapturesContext {}

  @Override
  public void addTo(Scenarios scenarios) {
    OlderVersions.requireLoaded(Flux.class);
    addSchedulers(scenarios);
    addWorkers(scenarios);
    addHotSources(scenarios);
    addSharedSources(scenarios);
  }

  private static void addSchedulers(Scenarios scenarios) {
    scenarios.add(
        "publishOn",
        stage ->
            turn ->
                subscribe(
                    stage,
                    Flux.range(1, 3).publishOn(Schedulers.parallel()).map(turn.callback(3)::pass)));
    scenarios.add(
        "subscribeOn",
        stage ->
            turn ->
                subscribe(
                    stage,
                    Mono.fromRunnable(turn.wrap(turn.probe()))
                        .subscribeOn(Schedulers.boundedElastic())));
    scenarios.add(
        "delay", stage -> turn -> subscribe(stage, Mono.delay(MOMENT).map(turn.callback()::pass)));
    scenarios.add(
        "interval",
        stage ->
            turn ->
                subscribe(
                    stage,
                    Flux.interval(MOMENT)
                        .onBackpressureDrop()
                        .map(turn.callback(2)::pass)
                        .take(2)));
    scenarios.add(
        "parallel rails",
        stage ->
            turn ->
                subscribe(
                    stage,
                    Flux.range(1, 4)
                        .parallel(2)
                        .runOn(Schedulers.parallel())
                        .map(turn.callback(4)::pass)
                        .sequential()));
    scenarios.add(
        "a timeout that is not needed keeps nothing",
        stage ->
            turn -> subscribe(stage, Mono.delay(MOMENT).timeout(NEVER).map(turn.callback()::pass)));
    for (boolean trampolining : new boolean[] {false, true}) {
      scenarios.add(
          "fromExecutor" + (trampolining ? ", trampolining" : ""),
          stage -> {
            Executor pool = stage.executor(Executors.newSingleThreadExecutor());
            Scheduler scheduler = Schedulers.fromExecutor(pool, trampolining);
            return turn -> {
              turn.occupy(pool);
              subscribe(
                  stage, Flux.range(1, 2).publishOn(scheduler).map(turn.heldCallback()::pass));
            };
          });
    }
    scenarios.add(
        "the evictor of boundedElastic",
        stage -> {
          Supplier<Scheduler> scheduler =
              lazyScheduler(stage, () -> Schedulers.newBoundedElastic(2, 10, "elastic", 1));
          return turn ->
              subscribe(
                  stage, Mono.fromRunnable(turn.wrap(turn.probe())).subscribeOn(scheduler.get()));
        });
    scenarios.add(
        "periodic tasks run in the root",
        stage -> {
          Supplier<Scheduler> scheduler = lazyScheduler(stage, () -> Schedulers.newSingle("one"));
          return turn -> repeat(turn, scheduler.get());
        });
  }

  /** Runs a task with a period and one with none, until each has been seen in the root. */
  static void repeat(Turn turn, Scheduler scheduler) {
    for (int period : new int[] {1, 0}) {
      Probe probe = turn.rootProbe(2);
      Disposable task = scheduler.schedulePeriodically(probe, 1, period, MILLISECONDS);
      try {
        probe.await();
      } finally {
        task.dispose();
      }
    }
  }

  private static void addWorkers(Scenarios scenarios) {
    TrampolineScenarios.addTo(
        scenarios,
        "a trampolining worker",
        pool -> {
          Scheduler.Worker worker = Schedulers.fromExecutor(pool, true).createWorker();
          return new Trampoline(task -> worker.schedule(task)::dispose, worker::dispose);
        });
  }

  private static void addHotSources(Scenarios scenarios) {
    Map<String, Supplier<Sinks.Many<Integer>>> sinks = new TreeMap<>();
    sinks.put("direct", () -> Sinks.many().multicast().directBestEffort());
    sinks.put("buffering", () -> Sinks.many().multicast().onBackpressureBuffer(16, false));
    sinks.put("replaying", () -> Sinks.many().replay().latest());
    sinks.forEach(
        (kind, factory) ->
            scenarios.add(
                "a " + kind + " sink that another operation emits to",
                stage -> {
                  Supplier<Sinks.Many<Integer>> sink = stage.lazy(factory::get);
                  return turn -> {
                    Disposable subscription =
                        subscribe(stage, sink.get().asFlux().map(turn.callback()::pass));
                    turn.asOther(
                        other -> {
                          sink.get().emitNext(1, FAIL_FAST);
                          other.probe().run();
                        });
                    subscription.dispose();
                  };
                }));
    scenarios.add(
        "an error from another operation",
        stage ->
            turn -> {
              Sinks.One<Integer> sink = stage.keep(Sinks.one());
              Mono<Integer> fallback = Mono.fromRunnable(turn.wrap(turn.probe()));
              subscribe(stage, sink.asMono().onErrorResume(failure -> fallback));
              turn.asOther(other -> sink.emitError(new IllegalStateException(), FAIL_FAST));
            });
    scenarios.add(
        "a callback that another operation calls",
        stage ->
            turn -> {
              AtomicReference<MonoSink<Integer>> callback = stage.keep(new AtomicReference<>());
              Mono<Integer> inner = Mono.fromRunnable(turn.wrap(turn.probe()));
              subscribe(
                  stage,
                  Mono.create(callback::set)
                      .flatMap(value -> inner.subscribeOn(Schedulers.parallel())));
              turn.asOther(other -> callback.get().success(1));
            });
    scenarios.add(
        "a future that another operation completes",
        stage ->
            turn -> {
              CompletableFuture<Integer> future = stage.keep(new CompletableFuture<>());
              subscribe(stage, Mono.fromFuture(future).map(turn.callback()::pass));
              turn.asOther(other -> future.complete(1));
            });
    scenarios.add(
        "cancelled by another operation",
        stage ->
            turn -> {
              Disposable subscription =
                  subscribe(stage, Flux.never().doOnCancel(turn.wrap(turn.probe())));
              turn.asOther(other -> subscription.dispose());
            });
    scenarios.add(
        "a subscriber of the application's own",
        stage ->
            turn -> {
              Sinks.One<Integer> sink = Sinks.one();
              captured(stage, sink.asMono())
                  .subscribe(stage.keep(new Manual(turn.wrap(turn.probe()), 1)));
              turn.asOther(other -> sink.emitValue(1, FAIL_FAST));
            });
    scenarios.add(
        "one subscriber object that operations share runs in the root",
        stage ->
            turn -> {
              Sinks.One<Integer> sink = Sinks.one();
              Manual shared = stage.keep(new Manual(turn.rootProbe(2), 1));
              sink.asMono().subscribe(shared);
              turn.asOther(other -> sink.asMono().subscribe(shared));
              turn.asOther(other -> sink.emitValue(1, FAIL_FAST));
            });
    scenarios.add(
        "demand from another operation, after the source has completed",
        stage ->
            turn -> {
              Manual subscriber = stage.keep(new Manual(turn.wrap(turn.probe(2)), 0));
              captured(
                      stage,
                      Flux.range(1, 2)
                          .hide()
                          .map(turn.callback(2)::pass)
                          .onBackpressureBuffer()
                          .doOnRequest(turn.callback()::pass)
                          .map(turn.callback(2)::pass))
                  .subscribe(subscriber);
              turn.asOther(other -> subscriber.subscription.join().request(2));
            });
  }

  private static void addSharedSources(Scenarios scenarios) {
    Map<String, UnaryOperator<Mono<Integer>>> sharings = new TreeMap<>();
    sharings.put("Mono.cache", mono -> mono.cache(NEVER));
    sharings.put("Mono.cacheInvalidateIf", mono -> mono.cacheInvalidateIf(value -> false));
    sharings.put("Mono.cacheInvalidateWhen", mono -> mono.cacheInvalidateWhen(v -> Mono.never()));
    sharings.put("Mono.share", Mono::share);
    sharings.put("Flux.cache", mono -> mono.flux().cache().single());
    sharings.put("Flux.share", mono -> mono.flux().share().single());
    sharings.forEach(
        (name, sharing) ->
            scenarios.add(
                name + ", made by one operation and awaited by two",
                stage ->
                    turn -> {
                      Sinks.One<Integer> sink = Sinks.one();
                      Mono<Integer> shared =
                          stage.keep(sharing.apply(sink.asMono().map(turn.callback()::pass)));
                      subscribe(stage, shared.map(turn.callback()::pass));
                      turn.asOther(other -> subscribe(stage, shared.map(other.callback()::pass)));
                      turn.asOther(other -> sink.emitValue(1, FAIL_FAST));
                    }));
    scenarios.add(
        "a shared source is not its first subscriber's",
        stage ->
            turn -> {
              for (UnaryOperator<Mono<Integer>> sharing : sharings.values()) {
                Sinks.One<Integer> sink = Sinks.one();
                Mono<Integer> shared =
                    stage.keep(sharing.apply(sink.asMono().map(turn.rootProbe()::pass)));
                turn.asOther(first -> subscribe(stage, shared.map(first.callback()::pass)));
                sink.emitValue(1, FAIL_FAST);
              }
            });
  }

  private static Supplier<Scheduler> lazyScheduler(Stage stage, Callable<Scheduler> factory) {
    return stage.lazy(
        () -> {
          Scheduler scheduler = factory.call();
          stage.atEnd(scheduler::dispose);
          return scheduler;
        });
  }

  /** Subscribes, and keeps the handle, which must not keep the operation. */
  static Disposable subscribe(Stage stage, Publisher<?> chain) {
    return stage.keep(
        captured(stage, chain).subscribe(null, failure -> stage.check(false, failure.toString())));
  }

  private static <T> Flux<T> captured(Stage stage, Publisher<T> chain) {
    Flux<T> flux = Flux.from(chain);
    return stage.subject() instanceof CapturesContext ? flux.contextCapture() : flux;
  }

  /** A subscriber that extends nothing of Reactor's. */
  private static final class Manual implements CoreSubscriber<Integer> {
    final CompletableFuture<Subscription> subscription = new CompletableFuture<>();
    private final Runnable probe;
    private final int demand;

    Manual(Runnable probe, int demand) {
      this.probe = probe;
      this.demand = demand;
    }

    @Override
    public void onSubscribe(Subscription given) {
      subscription.complete(given);
      if (demand > 0) {
        given.request(demand);
      }
    }

    @Override
    public void onNext(Integer value) {
      probe.run();
    }

    @Override
    public void onError(Throwable failure) {
      throw new AssertionError(failure);
    }

    @Override
    public void onComplete() {}
  }
}
