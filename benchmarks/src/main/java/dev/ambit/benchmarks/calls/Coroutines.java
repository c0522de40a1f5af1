package dev.ambit.benchmarks.calls;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.coroutines.Fiber;
import dev.ambit.coroutines.Generator;
import java.util.Iterator;
import java.util.stream.Stream;

/** A switch into a coroutine that belongs to an operation, and back. */
final class Coroutines {
  /** The sequences count and mask, so that boxing allocates nothing. */
  private static final int MASK = 127;

  private Coroutines() {}

  static Workload generator() {
    return stepsOf(inOperation().call(Coroutines::counting));
  }

  static Workload streamIterator() {
    return stepsOf(Stream.iterate(0, count -> (count + 1) & MASK).iterator());
  }

  static Workload fiber() {
    Fiber<Object> fiber = inOperation().call(() -> new Fiber<>(Coroutines::suspendForEver));
    fiber.start();
    return Workload.ofEffect(fiber::resume);
  }

  private static Scope inOperation() {
    return Operation.start("benchmark").scope();
  }

  private static Generator<Integer> counting() {
    return Generator.of(
        out -> {
          for (int count = 0; ; count++) {
            out.emit(count & MASK);
          }
        });
  }

  private static Workload stepsOf(Iterator<Integer> sequence) {
    return Workload.of(() -> sequence.hasNext() ? sequence.next() : null);
  }

  private static Object suspendForEver() {
    while (true) {
      Fiber.suspend();
    }
  }
}
