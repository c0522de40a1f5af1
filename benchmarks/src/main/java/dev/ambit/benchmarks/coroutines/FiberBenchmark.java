package dev.ambit.benchmarks.coroutines;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.coroutines.Fiber;
import dev.ambit.coroutines.Loop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One resume and one suspend of a fiber. {@link ContinuationBenchmark} is the floor. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class FiberBenchmark {
  /** Enough that starting the two coroutines, and waiting for them, is lost in the total. */
  private static final int SWITCHES = 100_000;

  /** What each fiber belongs to. */
  @Param({"root", "scope", "operation"})
  public String in;

  private final Operation operation = Operation.start("benchmark");
  private final ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
  private Loop loop;
  private Fiber<Object> fiber;

  @Setup
  public void start() {
    loop = new Loop(executor);
    fiber = newScope().call(() -> new Fiber<>(FiberBenchmark::suspendForEver));
    fiber.start();
  }

  @TearDown
  public void stop() {
    fiber.close();
    operation.close();
    executor.shutdown();
  }

  private Scope newScope() {
    return switch (in) {
      case "root" -> Scope.getRootScope();
      case "scope" -> new Scope();
      default -> operation.scope().call(Scope::new);
    };
  }

  private static Object suspendForEver() {
    while (true) {
      Fiber.suspend();
    }
  }

  private static void giveWay() {
    for (int turn = 0; turn < SWITCHES / 2; turn++) {
      Loop.sleep(Duration.ZERO);
    }
  }

  /** Two coroutines take turns, so that each switch is also one of scope. */
  @Benchmark
  @OperationsPerInvocation(SWITCHES)
  public void onLoop() {
    CompletableFuture<?> first = go();
    go().join();
    first.join();
  }

  private CompletableFuture<?> go() {
    return newScope().call(() -> loop.go(FiberBenchmark::giveWay));
  }

  @Benchmark
  public void byHand() {
    fiber.resume();
  }
}
