package dev.ambit.agent.workers;

import dev.ambit.agent.rules.Detours;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Bound;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.operations.Abort;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * What code that accepts, runs or passes on tasks calls, so that each runs by its {@link Errand}.
 *
 * <p>A call of {@code run} may be an ordinary one, on an object that also waits somewhere. So a
 * queue's errand is only for the thread that got the task from that queue. An executor's insides
 * cannot be seen, so its errand is for a call in the root, in the errand's own scope, or in a class
 * that is seen to take tasks from some collection, which is what {@code takesTasks} says.
 */
@InJavaBase
public final class Tasks {
  /** By the name of the executor's class. */
  private static final Map<String, Errand.Route> ROUTES = new ConcurrentHashMap<>();

  private Tasks() {}

  /** Called as an executor that keeps tasks is given one. Returns what {@link #kept} needs. */
  public static @Nullable Object keeping(Object executor, String type, @Nullable Object task) {
    return executor instanceof Executor ? note(executor, type, task) : null;
  }

  /** As {@link #keeping(Object, String, Object)}, for an executor that is a lambda. */
  public static @Nullable Object keeping(String type, @Nullable Object task) {
    return note(null, type, task);
  }

  private static @Nullable Errand note(
      @Nullable Object executor, String type, @Nullable Object task) {
    ThreadCell cell = ThreadCell.mine();
    Frame frame = cell.capture();
    Errand.Route route = ROUTES.get(type);
    if (task == null || (frame == null && route == null) || !Errands.isTask(task)) {
      return null;
    }
    if (cell.offering instanceof Errand outer && outer.refersTo(task)) {
      return null;
    }
    if (route == null) {
      Errand.Route made = new Errand.Route(true);
      route = ROUTES.putIfAbsent(type, made);
      route = route == null ? made : route;
    }
    Errand errand = Errands.note(task, frame, executor, route, route.holds(true));
    cell.offering = errand;
    return errand;
  }

  public static void kept(@Nullable Object errand) {
    settle(errand, true);
  }

  public static void rejected(@Nullable Object errand) {
    settle(errand, false);
  }

  private static void settle(@Nullable Object noted, boolean accepted) {
    if (noted instanceof Errand errand) {
      ThreadCell.mine().offering = null;
      Errands.settle(errand, accepted);
    }
  }

  private static @Nullable Errand claim(@Nullable Object task, boolean takesTasks) {
    if (task == null || !Errands.mayHave(task)) {
      return null;
    }
    ThreadCell cell = ThreadCell.mine();
    Errand claimed = Errands.claim(task, cell, takesTasks);
    if (claimed == cell.offering) {
      cell.offering = null;
    }
    return claimed;
  }

  /** Returns what to run in place of a task. */
  public static @Nullable Runnable toRun(@Nullable Runnable task, boolean takesTasks) {
    Errand errand = claim(task, takesTasks);
    if (task == null || errand == null) {
      return task;
    }
    Runnable body = Abort.toRun(errand.frame(), task);
    return new Bound.Task(errand.take(), body);
  }

  /** Returns what to call in place of a task. */
  public static @Nullable Callable<?> toCall(@Nullable Callable<?> task, boolean takesTasks) {
    Errand errand = claim(task, takesTasks);
    return task == null || errand == null ? task : new Bound.Call<>(errand.take(), task);
  }

  /** Stands for {@code run} on a subtype of {@code Runnable}, and for {@code Runnable::run}. */
  public static void run(Runnable task) {
    Object saved = enter(task, false);
    try {
      task.run();
    } finally {
      Detours.end(saved);
    }
  }

  /**
   * Stands for {@code pool.execute(task)}, where the task may have waited in a queue.
   *
   * @param servesAll whether the caller is an executor that passes on whichever task is next
   */
  public static void execute(Executor pool, Runnable task, boolean servesAll) {
    Object saved = enter(task, servesAll);
    try {
      pool.execute(task);
    } finally {
      Detours.end(saved);
    }
  }

  /** As {@link #execute}, for {@code submit}. */
  public static Future<?> submit(ExecutorService pool, Runnable task, boolean servesAll) {
    Object saved = enter(task, servesAll);
    try {
      return pool.submit(task);
    } finally {
      Detours.end(saved);
    }
  }

  /** As {@link #execute}, for {@code submit}. */
  public static Future<?> submitCall(ExecutorService pool, Callable<?> task, boolean servesAll) {
    Object saved = enter(task, servesAll);
    try {
      return pool.submit(task);
    } finally {
      Detours.end(saved);
    }
  }

  private static @Nullable Object enter(Object task, boolean rootOtherwise) {
    Errand errand = claim(task, true);
    return errand == null && !rootOtherwise
        ? null
        : Detours.begin(errand == null ? null : errand.take());
  }
}
