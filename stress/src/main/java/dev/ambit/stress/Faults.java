package dev.ambit.stress;

import dev.ambit.Scope;

/** Ways to run out of stack and of heap in the middle of Ambit's own code. */
final class Faults {
  private Faults() {}

  /** Overflows the stack while entering and leaving a scope. */
  static void overflowThrough(Scope scope) {
    scope.run(() -> Scope.getRootScope().run(() -> overflowThrough(scope)));
  }

  /**
   * Tries an action with no stack left, then with a little more each time, until it has succeeded
   * many times. So the overflow strikes at each depth of whatever the action calls.
   */
  static void atEveryStackDepth(Runnable action) {
    descend(action);
  }

  @SuppressWarnings("InfiniteRecursion") // It is meant to reach the end of the stack.
  private static int descend(Runnable action) {
    int successes;
    try {
      successes = descend(action);
    } catch (StackOverflowError bottom) {
      successes = 0;
    }
    if (successes < 20) {
      try {
        action.run();
        successes++;
      } catch (StackOverflowError tooDeep) {
        // The next try has one frame more.
      }
    }
    return successes;
  }

  /** Fills the heap, and returns what keeps it full. */
  static Object[] fillHeap() {
    Object[] chain = new Object[1];
    for (int size = 1 << 18; size > 0; size >>= 2) {
      try {
        while (true) {
          Object[] link = new Object[size];
          link[0] = chain;
          chain = link;
        }
      } catch (OutOfMemoryError full) {
        // Smaller pieces may still fit.
      }
    }
    return chain;
  }
}
