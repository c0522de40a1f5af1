package dev.ambit.benchmarks;

import dev.ambit.Scope;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A hand-off while many other scopes are alive. Each of a thousand scopes takes its turn. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
@SuppressWarnings("UnnecessaryLambda") // Made once, outside the timing.
public class ScaleBenchmark {
  private static final int ACTIVE = 1_000;
  private static final int LIVE = Integer.getInteger("live", ACTIVE);

  private final Scope[] scopes = new Scope[LIVE];
  private final ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(1);
  private final Runnable task = Carrier.CHOSEN::read;
  private final Runnable handOff = () -> pool.execute(task);

  @Setup
  public void fill() {
    for (int i = 0; i < LIVE; i++) {
      int index = i;
      Carrier.CHOSEN.runInNew(InContext.VALUE, () -> scopes[index] = Scope.getCurrent());
    }
    System.gc();
  }

  @TearDown
  public void stop() {
    pool.shutdown();
  }

  /** As in a server, where the requests that are at work arrived at about the same time. */
  @Benchmark
  @OperationsPerInvocation(ACTIVE)
  public void newest() throws InterruptedException, ExecutionException {
    takeTurns(1);
  }

  /** The more scopes there are, the further apart in memory these lie. */
  @Benchmark
  @OperationsPerInvocation(ACTIVE)
  public void scattered() throws InterruptedException, ExecutionException {
    takeTurns(LIVE / ACTIVE);
  }

  private void takeTurns(int stride) throws InterruptedException, ExecutionException {
    CompletableFuture<@Nullable Void> gate = new CompletableFuture<>();
    pool.execute(gate::join);
    for (int i = 0; i < ACTIVE; i++) {
      scopes[LIVE - 1 - i * stride].run(handOff);
    }
    Future<?> last = pool.submit(task);
    gate.complete(null);
    last.get();
  }

  /** Prints the bytes that each live scope keeps, with its values' bindings. */
  public static void main(String[] arguments) {
    ScaleBenchmark benchmark = new ScaleBenchmark();
    Carrier.CHOSEN.runInNew(InContext.VALUE, () -> {});
    long before = Heap.used();
    benchmark.fill();
    System.out.println((Heap.used() - before) / (double) benchmark.scopes.length);
    benchmark.stop();
  }
}
