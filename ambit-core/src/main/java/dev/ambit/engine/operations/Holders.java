package dev.ambit.engine.operations;

import dev.ambit.engine.Host;
import dev.ambit.engine.support.Log;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Reports what holds an operation. Each answer is of a moment, and may be out of date at once. */
public final class Holders {
  /** How long warnings share one look at the threads. */
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** How many looks in a row warnings may take for operations that the last did not show. */
  private static final int LOOKS_WHILE_FRESH = 16;

  // The last look. Weak, since it refers to operations and threads. Guarded by the class.
  private static WeakReference<Map<OperationState, List<Thread>>> lastLook =
      new WeakReference<>(Map.of());
  private static long firstLookNanos = System.nanoTime();
  private static int looks;

  private final OperationState operation;
  private final List<Object> named;

  /** The threads that are in the operation without being its own. */
  private final List<Thread> visitors;

  /** Takes the result of {@link Host#threadsByOperation}. */
  public Holders(OperationState operation, Map<OperationState, List<Thread>> threads) {
    this.operation = operation;
    this.named = operation.namedHolders();
    Set<Object> own = Collections.newSetFromMap(new IdentityHashMap<>());
    own.addAll(named);
    this.visitors = new ArrayList<>(threads.getOrDefault(operation, List.of()));
    visitors.removeIf(own::contains);
  }

  /**
   * Describes the holders for a warning. Thousands of operations may be stuck at once, each on a
   * thread, so their warnings share a look at the threads.
   */
  static String describeForWarning(OperationState operation) {
    boolean hasTasks = operation.holdsOfOthers() > operation.namedHolders().size();
    return new Holders(operation, hasTasks ? recentLook(operation) : Map.of()).describe();
  }

  private static synchronized Map<OperationState, List<Thread>> recentLook(OperationState wanted) {
    Map<OperationState, List<Thread>> look = lastLook.get();
    if (System.nanoTime() - firstLookNanos > FRESH_NANOS) {
      looks = 0;
    }
    if (look == null || looks == 0 || (!look.containsKey(wanted) && looks < LOOKS_WHILE_FRESH)) {
      look = Host.INSTANCE.threadsByOperation();
      lastLook = new WeakReference<>(look);
      if (looks++ == 0) {
        firstLookNanos = System.nanoTime();
      }
    }
    return look;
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

  static String nameOf(Thread thread) {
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
