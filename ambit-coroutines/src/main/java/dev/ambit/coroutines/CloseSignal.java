package dev.ambit.coroutines;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a suspended body is made to throw when it is closed, so that it cleans up on the way out.
 */
final class CloseSignal extends Error {
  private static final long serialVersionUID = 1;

  /** How often a body that suspends again is signalled again, before it is left as it is. */
  private static final int PATIENCE = 64;

  /** A body that can be resumed with an exception. */
  interface Target {
    /** Throws the signal at the point of suspension; returns whether the body suspended again. */
    boolean signal(CloseSignal signal) throws Throwable;
  }

  private CloseSignal() {
    super("The coroutine is being closed; do not catch this, or throw it again", null, true, false);
  }

  /** Unwinds a body, and returns what went wrong in its clean-up, if anything did. */
  static @Nullable Throwable unwind(String kind, Target body) {
    List<CloseSignal> signals = new ArrayList<>();
    Throwable failure = null;
    try {
      boolean suspended = true;
      while (suspended && signals.size() < PATIENCE) {
        CloseSignal signal = new CloseSignal();
        signals.add(signal);
        suspended = body.signal(signal);
      }
    } catch (Throwable thrown) {
      failure = thrown instanceof CloseSignal ? null : thrown;
    }
    if (signals.size() > 1) {
      failure = combine(failure, suspendedAgain(kind));
    }
    // Here try-with-resources has put the failures of the resources that it closed.
    for (CloseSignal signal : signals) {
      for (Throwable suppressed : signal.getSuppressed()) {
        failure = suppressed instanceof CloseSignal ? failure : combine(failure, suppressed);
      }
    }
    return failure;
  }

  private static IllegalStateException suspendedAgain(String kind) {
    return new IllegalStateException(
        "The "
            + kind
            + " suspended again while it was being closed, and has no one to resume it."
            + " Do not suspend in a finally block or after catching Throwable.");
  }

  /** Returns the first of two failures, with the second added to it. */
  static @Nullable Throwable combine(@Nullable Throwable first, @Nullable Throwable second) {
    if (first != null && second != null && first != second) {
      first.addSuppressed(second);
    }
    return first == null ? second : first;
  }
}
