package dev.ambit.agent.workers;

import dev.ambit.agent.jdk.pools.Pools;
import dev.ambit.agent.jdk.pools.Rounds;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.agent.weave.Supertypes;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import java.util.Collection;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the JDK's concurrent queues call. A queue's attachment is null if it is shared and no scope
 * has put a task in it, a {@link Feed}, or else the mark of a pool, which follows its own tasks.
 */
@InJavaBase
public final class Queues {
  /** An offer of a task to its feeder's own queue. */
  private record OwnErrand(Feed feed, Errand errand) {}

  private static final ClassValue<Boolean> HOOKED =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          Class<?> base = Supertypes.jdkBaseOf(type);
          return base.getPackageName().equals("java.util.concurrent")
              && (BlockingQueue.class.isAssignableFrom(base)
                  || base == ConcurrentLinkedQueue.class
                  || base == ConcurrentLinkedDeque.class);
        }
      };

  /** The first letter of a name such as MpscArrayQueue, or a space. */
  private static final ClassValue<Character> PRODUCERS =
      new ClassValue<>() {
        @Override
        protected Character computeValue(Class<?> type) {
          String name = type.getName();
          name = name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
          return name.startsWith("psc", 1) || name.startsWith("pmc", 1) ? name.charAt(0) : ' ';
        }
      };

  private Queues() {}

  /** Returns whether an object is one of the JDK's concurrent queues, or extends one. */
  static boolean isConcurrent(@Nullable Object queue) {
    return queue != null && HOOKED.get(queue.getClass());
  }

  /** Returns whether a queue is named as JCTools and its many copies name one for many threads. */
  static boolean hasManyProducers(@Nullable Object queue) {
    return queue != null && PRODUCERS.get(queue.getClass()) == 'M';
  }

  /** Likewise for one producer at a time, which may yet be another operation each time. */
  static boolean hasOneProducer(@Nullable Object queue) {
    return queue != null && PRODUCERS.get(queue.getClass()) == 'S';
  }

  /** Called before a put by a class whose task drains a queue, which may have no hooks itself. */
  public static void feedingDrain(@Nullable Object queue) {
    if (queue != null && hasOneProducer(queue)) {
      if (Attachment.valueOf(queue) == null) {
        constructed(queue);
      }
      Feed feed = ensureFeed(queue);
      if (feed != null) {
        feed.feeding(ThreadCell.mine().frame);
      }
    }
  }

  static @Nullable Feed feedOf(Object queue) {
    return Attachment.valueOf(queue) instanceof Feed feed ? feed : null;
  }

  /** Returns a queue's feed, which it is given if it has none; null for a pool's queue. */
  static @Nullable Feed ensureFeed(Object queue) {
    if (Attachment.valueOf(queue) == null) {
      Attachment.of(queue).setIfAbsent(queue, new Feed());
    }
    return feedOf(queue);
  }

  /** Called with a queue that a class has made whose table follows the tasks in it. */
  public static void madeByTabled(Object queue) {
    Feed feed = ensureFeed(queue);
    if (feed != null) {
      feed.tabled = true;
    }
  }

  public static void constructed(Object queue) {
    ThreadCell cell = ThreadCell.mine();
    Frame frame = cell.frame;
    // A queue of timers is never idle, so a loop on it would hold its operation for good.
    if (frame != null && frame.scope != ScopeState.ROOT && !(queue instanceof DelayQueue)) {
      Attachment.of(queue).setIfAbsent(queue, new Feed(cell, frame));
    }
  }

  /** Returns what {@link #offered} needs. Small, so that a pool's queue pays next to nothing. */
  public static @Nullable Object offering(
      Collection<?> queue, @Nullable Object attached, @Nullable Object element) {
    if (attached == null || attached instanceof Feed) {
      return offeringTo(queue, (Feed) attached, element);
    }
    return attached == Pools.HAS_LEDGER ? Pools.offeringDirectly(queue, element) : null;
  }

  private static @Nullable Object offeringTo(
      Collection<?> queue, @Nullable Feed feed, @Nullable Object element) {
    ThreadCell cell = ThreadCell.mine();
    Frame frame = cell.capture();
    boolean own = feed != null && feed.feeding(frame);
    Errand errand = null;
    // The root's submission needs a note only among those of scopes.
    if (element != null
        && (frame != null || (feed != null && feed.carriesTasks))
        && Errands.isTask(element)) {
      errand = note(queue, feed, element, cell, frame);
    }
    if (feed == null || !own) {
      return errand;
    }
    return errand == null ? feed : new OwnErrand(feed, errand);
  }

  private static @Nullable Errand note(
      Collection<?> queue,
      @Nullable Feed known,
      Object task,
      ThreadCell cell,
      @Nullable Frame frame) {
    if ((known != null && known.tabled) || Pools.isOffering(cell, task)) {
      return null;
    }
    Feed feed = known != null ? known : ensureFeed(queue);
    if (cell.offering instanceof Errand submitted && submitted.refersTo(task)) {
      submitted.keptIn(queue);
      return null;
    }
    if (feed == null) {
      return null;
    }
    feed.carriesTasks = true;
    if (frame != null && queue instanceof DelayQueue) {
      feed.route.prove();
      Frame next = Rounds.next(frame, ((Delayed) task).getDelay(TimeUnit.NANOSECONDS));
      return Errands.note(task, next, queue, feed.route, false);
    }
    // A queue that cannot block is often a list of callbacks.
    return Errands.note(
        task, frame, queue, feed.route, feed.route.holds(queue instanceof BlockingQueue));
  }

  public static void offered(@Nullable Object offer) {
    offered(offer, true);
  }

  public static void refused(@Nullable Object offer) {
    offered(offer, false);
  }

  public static void offered(@Nullable Object offer, boolean accepted) {
    if (offer != null) {
      settle(offer, accepted);
    }
  }

  private static void settle(Object offer, boolean accepted) {
    if (offer instanceof OwnErrand both) {
      settle(both.feed, accepted);
      settle(both.errand, accepted);
    } else if (offer instanceof Feed feed) {
      feed.count(accepted ? 1 : 0, 0);
    } else if (offer instanceof Errand errand) {
      Errands.settle(errand, accepted);
    } else {
      Pools.offered(offer, accepted);
    }
  }

  /** For the queues whose {@code addAll} links its elements by itself. */
  public static void addingAll(Collection<?> queue, @Nullable Collection<?> elements) {
    boolean matters = ThreadCell.mine().frame != null || Attachment.valueOf(queue) != null;
    if (matters && elements != null && elements != queue) {
      for (Object element : elements) {
        offered(offering(queue, Attachment.valueOf(queue), element));
      }
    }
  }

  /** Called with what a queue hands out. Only the thread that gets a task can run its errand. */
  public static void gave(Object queue, @Nullable Object attached, @Nullable Object element) {
    if (attached instanceof Feed && element != null && Errands.mayHave(element)) {
      Errands.handOut(element, queue, ThreadCell.mine());
    }
  }

  public static void drained(Object queue, @Nullable Object attached, Collection<?> target) {
    if (attached instanceof Feed && Errands.anyWait()) {
      for (Object element : target.toArray()) {
        gave(queue, attached, element);
      }
    }
  }

  public static void removed(Object queue, @Nullable Object element, boolean wasQueued) {
    Feed feed = wasQueued ? feedOf(queue) : null;
    if (feed != null) {
      feed.count(-1, 0);
    }
    if (wasQueued && element != null && Errands.mayHave(element)) {
      Errands.withdraw(element, queue);
    }
  }

  public static void clearing(Collection<?> queue) {
    if (feedOf(queue) != null) {
      for (Object element : queue.toArray()) {
        removed(queue, element, true);
      }
    }
  }
}
