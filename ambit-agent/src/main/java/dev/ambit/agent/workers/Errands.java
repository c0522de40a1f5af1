package dev.ambit.agent.workers;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Bound;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.support.Alarm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Errand}s that wait, found by their task's identity. The task itself is never wrapped
 * or changed, so its queue and its executor cannot tell.
 *
 * <p>Submissions of one task object are interchangeable, and the newest is served first. So one
 * that was dropped unseen is never taken for a later one, which has an errand of its own on top.
 */
@InJavaBase
public final class Errands {
  private static final int STRIPES = 16;
  private static final int KINDS = 256;
  private static final long AUDIT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** Made with the first errand, so that other programs start none of it. */
  private static final class Waiting implements Runnable {
    /** The newest errand of each identity hash. Each map guards itself and its errands' links. */
    static final List<Map<Integer, Errand>> NEWEST = new ArrayList<>();

    /** How many errands there are for each kind of task: a look here is cheaper than a hash. */
    static final AtomicIntegerArray BY_KIND = new AtomicIntegerArray(KINDS);

    static final Alarm AUDIT = new Alarm(AUDIT_NANOS, new Waiting());

    static {
      for (int i = 0; i < STRIPES; i++) {
        NEWEST.add(new HashMap<>());
      }
    }

    @Override
    public void run() {
      audit();
    }
  }

  /** Set before the first errand can be met. */
  private static boolean used;

  private Errands() {}

  /** Returns whether something that is being queued is a task that has no scope of its own. */
  static boolean isTask(Object element) {
    return (element instanceof Runnable || element instanceof Callable)
        && !(element instanceof Thread)
        && !(element instanceof Bound)
        && !(element instanceof FutureTask<?> future && future.isDone())
        && !(element instanceof ForkJoinTask<?> forked && forked.isDone());
  }

  static int kindOf(Object task) {
    return System.identityHashCode(task.getClass()) & (KINDS - 1);
  }

  /** Returns false if a task certainly has no errand. */
  static boolean mayHave(Object task) {
    return used && Waiting.BY_KIND.get(kindOf(task)) != 0;
  }

  static boolean anyWait() {
    for (int kind = 0; used && kind < KINDS; kind++) {
      if (Waiting.BY_KIND.get(kind) != 0) {
        return true;
      }
    }
    return false;
  }

  private static Map<Integer, Errand> stripe(int hash) {
    return Waiting.NEWEST.get(hash & (STRIPES - 1));
  }

  /** Notes a submission that is about to be made. Follow it with {@link #settle}. */
  static Errand note(
      Object task,
      @Nullable Frame frame,
      @Nullable Object keeper,
      Errand.Route route,
      boolean holds) {
    used = true;
    Errand errand = new Errand(task, frame, keeper, route, holds);
    Map<Integer, Errand> stripe = stripe(errand.hash);
    synchronized (stripe) {
      errand.older = stripe.put(errand.hash, errand);
      Waiting.BY_KIND.incrementAndGet(errand.kind);
    }
    Waiting.AUDIT.set();
    return errand;
  }

  static void settle(Errand errand, boolean accepted) {
    errand.settled = true;
    if (!accepted) {
      drop(errand);
    }
  }

  /** Returns the newest errand of a task that is still in a queue. */
  static @Nullable Errand find(Object task, Object queue) {
    int hash = System.identityHashCode(task);
    Map<Integer, Errand> stripe = stripe(hash);
    synchronized (stripe) {
      Errand errand = stripe.get(hash);
      while (errand != null && !(errand.refersTo(task) && errand.waitsIn(queue))) {
        errand = errand.older;
      }
      return errand;
    }
  }

  /** Notes that a thread has got a task from a queue. */
  static void handOut(Object task, Object queue, ThreadCell taker) {
    synchronized (stripe(System.identityHashCode(task))) {
      Errand errand = find(task, queue);
      if (errand != null) {
        errand.handTo(taker);
      }
    }
  }

  /** Removes and returns the newest errand that a thread may run a task by; see {@link Tasks}. */
  static @Nullable Errand claim(Object task, ThreadCell runner, boolean takesTasks) {
    int hash = System.identityHashCode(task);
    Map<Integer, Errand> stripe = stripe(hash);
    synchronized (stripe) {
      Errand best = null;
      for (Errand errand = stripe.get(hash); errand != null; errand = errand.older) {
        if (errand.refersTo(task) && errand.wasHandedTo(runner)) {
          best = errand;
          break;
        }
        if (best == null && errand.refersTo(task) && errand.isOpenTo(runner, takesTasks)) {
          best = errand;
        }
      }
      if (best != null) {
        remove(best);
        best.route.prove();
      }
      return best;
    }
  }

  /** Drops the errand of a task that was taken out of a queue, and will not run. */
  static void withdraw(Object task, Object queue) {
    Errand errand = find(task, queue);
    if (errand != null) {
      drop(errand);
    }
  }

  private static void drop(Errand errand) {
    if (remove(errand)) {
      Handoff.dropUnderLock(errand.take());
    }
  }

  private static boolean remove(Errand errand) {
    Map<Integer, Errand> stripe = stripe(errand.hash);
    synchronized (stripe) {
      Errand newer = null;
      for (Errand at = stripe.get(errand.hash); at != errand; at = at.older) {
        if (at == null) {
          return false;
        }
        newer = at;
      }
      if (newer != null) {
        newer.older = errand.older;
      } else if (errand.older != null) {
        stripe.put(errand.hash, errand.older);
      } else {
        stripe.remove(errand.hash);
      }
      Waiting.BY_KIND.decrementAndGet(errand.kind);
      return true;
    }
  }

  private static void audit() {
    List<Errand> all = new ArrayList<>();
    for (Map<Integer, Errand> stripe : Waiting.NEWEST) {
      synchronized (stripe) {
        for (Errand newest : stripe.values()) {
          for (Errand errand = newest; errand != null; errand = errand.older) {
            all.add(errand);
          }
        }
      }
    }
    if (!all.isEmpty()) {
      Waiting.AUDIT.set();
    }
    IdentityHashMap<Object, Set<Object>> listed = new IdentityHashMap<>();
    for (Errand errand : all) {
      if (errand.hasLapsed(AUDIT_NANOS, listed)) {
        drop(errand);
      }
    }
  }
}
