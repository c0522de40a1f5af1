package dev.ambit.stress;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import dev.ambit.testing.OverridingQueue;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/**
 * Runs operations with random fan-out and faults for the number of seconds in its argument, and a
 * round of each {@link Workload} now and then. It fails on a wrong read, a service that is closed
 * early, twice or never, or a heap that grows.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Soak {
  private static final int IN_FLIGHT = 512;
  private static final int OPERATIONS_IN_ROUND = 20_000;
  private static final int SAMPLES = 10;
  private static final long HEAP_SLACK = 4 << 20;

  private static final LongAdder WRONG = new LongAdder();
  private static final LongAdder OPEN = new LongAdder();
  private static final ScopeLocal<Service> SERVICE = ScopeLocal.closing(Service::new);
  private static final TaskLocal<Service> TAG = new TaskLocal<>();

  private static final class Service implements AutoCloseable {
    final byte[] ballast = new byte[512];
    final AtomicBoolean closed = new AtomicBoolean();

    Service() {
      OPEN.increment();
    }

    @Override
    public void close() {
      OPEN.decrement();
      if (closed.getAndSet(true) || ballast[0] != 0) {
        WRONG.increment();
      }
    }
  }

  private final ThreadPoolExecutor linked =
      pool(new LinkedBlockingQueue<>(200), new ThreadPoolExecutor.DiscardOldestPolicy());
  private final ThreadPoolExecutor array =
      pool(new ArrayBlockingQueue<>(64), new ThreadPoolExecutor.AbortPolicy());
  private final ThreadPoolExecutor subclassed =
      pool(new OverridingQueue(64), new ThreadPoolExecutor.AbortPolicy());
  private final ThreadPoolExecutor deque =
      pool(new LinkedBlockingDeque<>(64), new ThreadPoolExecutor.AbortPolicy());
  private final ScheduledExecutorService scheduled = Executors.newScheduledThreadPool(1);
  private final ForkJoinPool forkJoin = new ForkJoinPool(2);
  private final Semaphore room = new Semaphore(IN_FLIGHT);
  private final SplittableRandom seeds = new SplittableRandom(1);

  private Soak() {}

  private static ThreadPoolExecutor pool(
      BlockingQueue<Runnable> queue, RejectedExecutionHandler whenFull) {
    return new ThreadPoolExecutor(2, 2, 0, TimeUnit.SECONDS, queue, whenFull);
  }

  public static void main(String[] arguments) {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {});
    boolean passed = false;
    try {
      passed =
          passes(Long.parseLong(arguments[0]), List.of(new ScaleWorkloads(), new WorkerWorkload()));
    } catch (Throwable failure) {
      System.out.println("A workload failed");
      failure.printStackTrace(System.out);
    }
    System.exit(passed ? 0 : 1);
  }

  private static boolean passes(long seconds, List<Workload> workloads) throws Exception {
    long sampleNanos = TimeUnit.SECONDS.toNanos(seconds) / SAMPLES;
    Soak soak = new Soak();
    long operations = 0;
    long[] heap = new long[SAMPLES];
    boolean allEnded = true;
    for (int sample = 0; sample < SAMPLES && allEnded; sample++) {
      for (long start = System.nanoTime();
          allEnded && System.nanoTime() - start < sampleNanos;
          operations++) {
        allEnded = soak.startOne();
        if (operations % OPERATIONS_IN_ROUND == 0) {
          for (Workload workload : workloads) {
            workload.round();
          }
        }
      }
      System.gc();
      heap[sample] = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
      System.out.printf("%,d operations, %,d KB of heap%n", operations, heap[sample] >> 10);
    }
    allEnded &= soak.drain();
    for (Workload workload : workloads) {
      workload.finish();
    }
    boolean flat = heap[SAMPLES - 1] < heap[1] + HEAP_SLACK;
    System.out.printf(
        "%d wrong, %d open, all ended: %b, flat heap: %b%n",
        WRONG.sum(), OPEN.sum(), allEnded, flat);
    return WRONG.sum() == 0 && OPEN.sum() == 0 && allEnded && flat;
  }

  private boolean drain() throws InterruptedException {
    boolean drained = room.tryAcquire(IN_FLIGHT, 1, TimeUnit.MINUTES);
    room.release(IN_FLIGHT);
    return drained;
  }

  private boolean startOne() throws InterruptedException {
    if (!room.tryAcquire(1, TimeUnit.MINUTES)) {
      return false;
    }
    try (Operation operation = Operation.start("soak")) {
      operation.whenEnded().thenRun(room::release);
      operation
          .scope()
          .run(
              () -> {
                Service service = Objects.requireNonNull(SERVICE.get());
                TAG.set(service);
                fanOut(service, seeds.split(), 2);
              });
      if (seeds.nextInt(50) == 0) {
        operation.cancel();
      }
    }
    return true;
  }

  private void fanOut(Service service, SplittableRandom random, int depth) {
    for (int i = depth == 0 ? 0 : random.nextInt(3); i > 0; i--) {
      SplittableRandom own = random.split();
      Runnable task = () -> work(service, own, depth - 1);
      ThreadPoolExecutor bounded =
          random.nextBoolean() ? subclassed : random.nextBoolean() ? array : deque;
      try {
        switch (random.nextInt(8)) {
          case 0 -> linked.execute(task);
          case 1 -> bounded.execute(task);
          case 2 -> linked.submit(task).cancel(false);
          case 3 -> bounded.submit(task).cancel(random.nextBoolean());
          case 4 -> scheduled.execute(task);
          case 5 -> forkJoin.submit(task).cancel(false);
          case 6 -> CompletableFuture.runAsync(task, forkJoin);
          default -> CompletableFuture.completedFuture("").thenRunAsync(task, linked);
        }
      } catch (RejectedExecutionException full) {
        // One of the faults.
      }
    }
  }

  private void work(Service service, SplittableRandom random, int depth) {
    try {
      if (TAG.get() != service || SERVICE.get() != service || service.closed.get()) {
        WRONG.increment();
      }
    } catch (IllegalStateException closedOrLost) {
      WRONG.increment();
    }
    fanOut(service, random, depth);
    int fault = random.nextInt(20_000);
    if (fault == 0) {
      Faults.overflowThrough(Scope.getCurrent());
    } else if (fault < 20) {
      throw new OutOfMemoryError("planned");
    } else if (fault < 60) {
      throw new IllegalArgumentException("planned");
    } else if (fault < 100) {
      Scope.Entry unused = new Scope().enter(); // Never closed.
    } else if (fault < 104) {
      // The pool cannot see a subclass being cleared, and takes seconds to be sure of it.
      (random.nextInt(100) == 0 ? subclassed : fault % 2 == 0 ? array : linked).getQueue().clear();
    }
  }
}
