package dev.ambit.benchmarks.calls;

import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Reactor chains of a source and three operators, which never leave their thread. */
final class Chains {
  private static final int ELEMENTS = 1_000;

  private Chains() {}

  static Workload mono() throws InterruptedException {
    requireFollowing();
    Mono<Integer> chain =
        Carrier.CHOSEN.follow(
            Mono.fromSupplier(() -> 20).map(n -> n % 100).filter(n -> n > 10).map(n -> n + 1));
    return Workload.of(() -> chain.subscribe(Sink::consume));
  }

  static Workload flux() throws InterruptedException {
    requireFollowing();
    Flux<Integer> chain =
        Carrier.CHOSEN.follow(
            Flux.range(0, ELEMENTS).map(n -> n % 100).filter(n -> n > 10).map(n -> n + 1));
    return new Workload(ELEMENTS, () -> chain.subscribe(Sink::consume));
  }

  /** A signal from outside must reach an operator in its subscriber's context. */
  private static void requireFollowing() throws InterruptedException {
    Sinks.One<Object> source = Sinks.one();
    Check check = new Check();
    Mono<Object> chain = Carrier.CHOSEN.follow(source.asMono().doOnNext(value -> check.run()));
    Carrier.CHOSEN.runInNew(Carrier.VALUE, chain::subscribe);
    source.tryEmitValue("").orThrow();
    check.await();
  }
}
