package dev.ambit.conformance.workers;

import dev.ambit.conformance.harness.Stage;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** The ways to set a long piece of work going, and the queues that it may wait on. */
final class Starts {
  /** Work that ends when it is interrupted. */
  @FunctionalInterface
  interface Work {
    void perform() throws Exception;
  }

  /** Starts work, which is interrupted at the end of the scenario. */
  interface Start extends BiConsumer<Stage, Runnable> {
    default void begin(Stage stage, Work work) {
      accept(
          stage,
          () -> {
            try {
              work.perform();
            } catch (Exception stopped) {
              Thread.currentThread().interrupt();
            }
          });
    }
  }

  static final Start THREAD = (stage, work) -> start(stage, new Thread(stage.subject().wrap(work)));

  private Starts() {}

  /** Returns the ways in which work inherits the scope that starts it. */
  @SuppressWarnings("FutureReturnValueIgnored")
  static Map<String, Start> inheriting() {
    Map<String, Start> starts = new LinkedHashMap<>();
    starts.put("a thread", THREAD);
    if (Runtime.version().feature() >= 21) {
      starts.put(
          "a virtual thread",
          (stage, work) -> start(stage, Virtual.unstarted(stage.subject().wrap(work))));
    }
    starts.put("a pool's task", (stage, work) -> pool(stage).execute(work));
    starts.put("a pool's future", (stage, work) -> stage.keep(pool(stage).submit(work)));
    starts.put("runAsync", (stage, work) -> CompletableFuture.runAsync(work, pool(stage)));
    starts.put(
        "a fork-join task", (stage, work) -> stage.executor(new ForkJoinPool(1)).execute(work));
    return starts;
  }

  static Map<String, Start> all() {
    Map<String, Start> starts = inheriting();
    starts.put(
        "a daemon thread",
        (stage, work) -> {
          Thread thread = new Thread(work);
          thread.setDaemon(true);
          start(stage, thread);
        });
    return starts;
  }

  static <T> Map<String, Supplier<BlockingQueue<T>>> queues() {
    Map<String, Supplier<BlockingQueue<T>>> queues = new LinkedHashMap<>();
    queues.put("LinkedBlockingQueue", LinkedBlockingQueue::new);
    queues.put("ArrayBlockingQueue", () -> new ArrayBlockingQueue<>(16));
    queues.put("LinkedBlockingDeque", LinkedBlockingDeque::new);
    queues.put("LinkedTransferQueue", LinkedTransferQueue::new);
    queues.put("SynchronousQueue", SynchronousQueue::new);
    queues.put(
        "PriorityBlockingQueue",
        () -> new PriorityBlockingQueue<>(16, Comparator.comparingInt(unused -> 0)));
    return queues;
  }

  private static ExecutorService pool(Stage stage) {
    return stage.executor(Executors.newSingleThreadExecutor());
  }

  private static void start(Stage stage, Thread thread) {
    stage.atEnd(thread::interrupt);
    thread.start();
  }

  private static final class Virtual {
    static Thread unstarted(Runnable work) {
      return Thread.ofVirtual().unstarted(work);
    }
  }
}
