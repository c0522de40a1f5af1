package dev.ambit.benchmarks;

import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Calls that hand nothing off, but pass through a class that has hooks. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
public class OrdinaryBenchmark {
  private static final int ELEMENTS = 1_000;

  private final Queue<Object> linked = new LinkedBlockingQueue<>();
  private final Queue<Object> array = new ArrayBlockingQueue<>(16);
  private final Flux<Integer> flux =
      Flux.range(0, ELEMENTS).map(n -> n % 100).filter(n -> n > 10).map(n -> n + 1);
  private final Mono<Integer> mono =
      Mono.fromSupplier(() -> 20).map(n -> n % 100).filter(n -> n > 10).map(n -> n + 1);

  @Benchmark
  public @Nullable Object linkedQueue(InContext context) {
    linked.add(context);
    return linked.poll();
  }

  @Benchmark
  public @Nullable Object arrayQueue(InContext context) {
    array.add(context);
    return array.poll();
  }

  @Benchmark
  public String format(InContext context) {
    return String.format("%,d", ELEMENTS);
  }

  @Benchmark
  @OperationsPerInvocation(ELEMENTS)
  public Object fluxElement(InContext context, Blackhole sink) {
    return flux.subscribe(sink::consume);
  }

  @Benchmark
  public Object monoSubscription(InContext context, Blackhole sink) {
    return mono.subscribe(sink::consume);
  }
}
