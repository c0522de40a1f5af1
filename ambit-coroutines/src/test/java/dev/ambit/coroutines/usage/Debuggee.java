package dev.ambit.coroutines.usage;

import dev.ambit.coroutines.Fiber;
import dev.ambit.coroutines.Generator;

/** The program that {@link DebuggerTest} steps through. */
final class Debuggee {
  private Debuggee() {}

  static void stopHere() {}

  private static final class Unloaded {
    static int start() {
      return 10;
    }
  }

  public static void main(String[] arguments) {
    Generator<Integer> generator =
        Generator.of(
            out -> {
              int count = 1;
              out.emit(count);
              stopHere();
              count++;
              out.emit(count);
            });
    generator.forEachRemaining(unused -> {});
    if (Runtime.version().feature() >= 21) {
      Fiber<Integer> fiber =
          new Fiber<>(
              () -> {
                // Loads a class, after which a fiber has more to do at a suspend.
                int count = Unloaded.start();
                stopHere();
                count += (int) Fiber.suspend();
                return count;
              });
      fiber.start();
      fiber.resume(7);
    }
  }
}
