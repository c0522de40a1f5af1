package dev.ambit.engine;

import java.util.ArrayList;
import java.util.List;

/** Reports what holds an operation. Each answer is of a moment, and may be out of date at once. */
public final class Holders {
  private Holders() {}

  /** Returns the threads that an operation started and that still run, and others now in it. */
  public static List<Thread> threads(OperationState operation) {
    List<Thread> threads = Host.INSTANCE.threadsIn(operation);
    for (Object holder : operation.namedHolders()) {
      if (holder instanceof Thread thread && !threads.contains(thread)) {
        threads.add(thread);
      }
    }
    return threads;
  }

  /** Says in words what holds an operation, apart from its owner. */
  public static String describe(OperationState operation) {
    List<Object> named = operation.namedHolders();
    List<String> parts = new ArrayList<>();
    for (Object holder : named) {
      parts.add(holder instanceof Thread thread ? nameOf(thread) : holder.toString());
    }
    long tasks = operation.holdsOfOthers() - named.size();
    if (tasks > 0) {
      List<String> running = new ArrayList<>();
      for (Thread thread : Host.INSTANCE.threadsIn(operation)) {
        if (!named.contains(thread)) {
          running.add(nameOf(thread));
        }
      }
      parts.add(
          tasks
              + " queued or running task(s)"
              + (running.isEmpty() ? "" : " (on " + String.join(", ", running) + ")"));
    }
    return parts.isEmpty() ? "nothing" : String.join(", ", parts);
  }

  private static String nameOf(Thread thread) {
    return "thread " + Log.quote(thread.getName().isEmpty() ? thread.toString() : thread.getName());
  }

  static void warnOfLingering(OperationState operation, long nanos) {
    Log.warn(
        "The "
            + operation
            + " was closed "
            + nanos / 1_000_000_000
            + " s ago and is still held by "
            + describe(operation)
            + ". Its services stay open until then. A thread that serves other operations too, such"
            + " as a worker loop, must be created in the root: Scope.getRootScope().run(...)."
            + " To bound the wait, use Operation.closeWithin.",
        null);
  }
}
