package dev.ambit.coroutines.usage;

import com.sun.management.ThreadMXBean;
import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.coroutines.Fiber;
import dev.ambit.coroutines.Generator;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.function.IntFunction;

/** Prints, as properties, the heap that suspended coroutines keep and that a step allocates. */
final class Footprint {
  private Footprint() {}

  public static void main(String[] arguments) {
    new Scope().run(() -> measure(""));
    // Never closed, which would only take time.
    Operation.start("footprint").scope().run(() -> measure("InOperation"));
  }

  private static void measure(String where) {
    System.out.println("generator" + where + "=" + keptByEach(1_000_000, Footprint::generator));
    System.out.println("step" + where + "=" + allocatedByAMillionSteps());
    if (Runtime.version().feature() >= 21) {
      System.out.println("fiber" + where + "=" + keptByEach(100_000, Footprint::fiber));
    }
  }

  private static Generator<String> generator(int start) {
    Generator<String> generator =
        Generator.of(
            out -> {
              for (long n = start; ; n++) {
                out.emit(n % 2 == 0 ? "even" : "odd");
              }
            });
    generator.next();
    return generator;
  }

  private static Fiber<Object> fiber(int start) {
    Fiber<Object> fiber =
        new Fiber<>(
            () -> {
              for (long n = start; ; n++) {
                Fiber.suspend(n % 2 == 0 ? "even" : "odd");
              }
            });
    fiber.start();
    return fiber;
  }

  private static long keptByEach(int count, IntFunction<?> create) {
    Object[] all = new Object[count];
    // A suspended stack is as large as its frames, and C2's are the smallest.
    for (int warming = 0; warming < 30_000; warming++) {
      all[0] = create.apply(warming);
    }
    long before = liveHeap();
    for (int index = 0; index < count; index++) {
      all[index] = create.apply(index);
    }
    try {
      return Math.round((double) (liveHeap() - before) / count);
    } finally {
      Reference.reachabilityFence(all);
    }
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static long allocatedByAMillionSteps() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Generator<String> generator = generator(0);
    return Scope.getRootScope()
        .call(
            () -> {
              long before = threads.getCurrentThreadAllocatedBytes();
              for (int step = 0; step < 1_000_000; step++) {
                generator.next();
              }
              return threads.getCurrentThreadAllocatedBytes() - before;
            });
  }
}
