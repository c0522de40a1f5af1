package dev.ambit.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Reports what holds an operation. Each answer is of a moment, and may be out of date at once. */
public final class Holders {
  private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long SEARCH_NANOS_IN_WINDOW = WINDOW_NANOS / 20;
  private static final int FREE_SEARCHES_IN_WINDOW = 16;

  // What warnings have lately spent on looking at threads. Guarded by the class.
  private static long windowStart = System.nanoTime();
  private static long searchNanos;
  private static int searches;

  private final OperationState operation;
  private final List<Object> named;

  /** The threads that are in the operation without being its own. */
  private final List<Thread> visitors;

  private Holders(OperationState operation, List<Thread> inside) {
    this.operation = operation;
    this.named = operation.namedHolders();
    Set<Object> own = Collections.newSetFromMap(new IdentityHashMap<>());
    own.addAll(named);
    this.visitors = new ArrayList<>(inside);
    visitors.removeIf(own::contains);
  }

  /** Finds an operation's holders, which takes a look at every thread. */
  public static Holders of(OperationState operation) {
    return new Holders(operation, Host.INSTANCE.threadsIn(operation));
  }

  /**
   * Describes the holders for a warning. When thousands of operations are stuck, each on a thread,
   * a look at every thread for each would take quadratic time. So the search has a ration, beyond
   * which running tasks are only counted.
   */
  static String describeForWarning(OperationState operation) {
    boolean hasTasks = operation.holdsOfOthers() > operation.namedHolders().size();
    return new Holders(operation, hasTasks ? searchWithinRation(operation) : List.of()).describe();
  }

  private static synchronized List<Thread> searchWithinRation(OperationState operation) {
    long start = System.nanoTime();
    if (start - windowStart > WINDOW_NANOS + searchNanos) {
      windowStart = start;
      searchNanos = 0;
      searches = 0;
    }
    if (searches >= FREE_SEARCHES_IN_WINDOW && searchNanos > SEARCH_NANOS_IN_WINDOW) {
      return List.of();
    }
    List<Thread> inside = Host.INSTANCE.threadsIn(operation);
    searches++;
    searchNanos += System.nanoTime() - start;
    return inside;
  }

  /** Returns the threads that the operation started and that still run, and others now in it. */
  public List<Thread> threads() {
    List<Thread> threads = new ArrayList<>(visitors);
    for (Object holder : named) {
      if (holder instanceof Thread thread) {
        threads.add(thread);
      }
    }
    return threads;
  }

  /** Says in words what holds the operation, apart from its owner. */
  public String describe() {
    List<String> parts = new ArrayList<>();
    for (Object holder : named) {
      parts.add(holder instanceof Thread thread ? nameOf(thread) : holder.toString());
    }
    long tasks = operation.holdsOfOthers() - named.size();
    if (tasks > 0) {
      List<String> running = new ArrayList<>();
      for (Thread thread : visitors) {
        running.add(nameOf(thread));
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
            + describeForWarning(operation)
            + ". Its services stay open until then. A thread that serves other operations too, such"
            + " as a worker loop, must be created in the root: Scope.getRootScope().run(...)."
            + " To bound the wait, use Operation.closeWithin.",
        null);
  }
}
