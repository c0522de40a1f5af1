package dev.ambit.agent.rules;

import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.support.Alarm;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The tickets in one {@linkplain Trampolines trampoline}'s queue, kept on its drain loop.
 *
 * <p>When a pool loses a drain loop, the library never hears of it: it keeps its tasks, and accepts
 * more, for a turn that will not come. So while a backlog has tickets, a timer looks at it, and
 * drops them if the oldest has not moved and the loop is known to be lost: a hook has stranded it,
 * its pool has terminated, or it has been collected. A pool that is merely slow is never a reason.
 * If the loop is run after all, the tasks that were dropped run in the root.
 *
 * <p>No foreign code is called, and no operation ended, with the lock held.
 */
@InJavaBase
public final class Backlog {
  /** One queued task. */
  public static final class Entry {
    /** A ticket; after a {@link #pause}, its bare frame. */
    volatile Object token;

    private final @Nullable Object pool;

    private Entry(Ticket ticket, @Nullable Object pool) {
      this.token = ticket;
      this.pool = pool;
    }

    private @Nullable Frame frame() {
      return token instanceof Ticket ticket ? ticket.peek() : null;
    }

    private boolean waits() {
      Frame frame = frame();
      OperationState operation = frame == null ? null : frame.scope.operation();
      return frame != null && (operation == null || !operation.hasEnded());
    }
  }

  /** The timer's view of a backlog. It refers to the drain loop. */
  private static final class Watch extends WeakReference<Object> {
    private static final long AUDIT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final Queue<Watch> ALL = new ConcurrentLinkedQueue<>();
    private static final Alarm AUDIT = new Alarm(AUDIT_NANOS, Watch::auditAll);

    private final Backlog backlog;

    /** Only the timer touches it. */
    private @Nullable Entry lastOldest;

    private Watch(Object drain, Backlog backlog) {
      super(drain);
      this.backlog = backlog;
    }

    static void begin(Object drain, Backlog backlog) {
      ALL.add(new Watch(drain, backlog));
      AUDIT.set();
    }

    private static void auditAll() {
      try {
        ALL.removeIf(watch -> !watch.audit());
      } finally {
        if (!ALL.isEmpty()) {
          AUDIT.set();
        }
      }
    }

    /** Returns whether the watch goes on. */
    private boolean audit() {
      Entry oldest = backlog.oldest();
      if (oldest == null) {
        return false;
      }
      if (oldest == lastOldest
          && (backlog.stranded || refersTo(null) || hasTerminated(oldest.pool))) {
        // An end may be slow, so it goes to another thread.
        backlog.takeAll().forEach(entry -> Handoff.dropUnderLock(entry.token));
      }
      lastOldest = oldest;
      return true;
    }

    private static boolean hasTerminated(@Nullable Object pool) {
      try {
        return pool instanceof ExecutorService service && service.isTerminated();
      } catch (RuntimeException managed) {
        // A container's executor throws from the methods of its life cycle.
        return false;
      }
    }
  }

  // Guarded by this.
  private final ArrayDeque<Entry> entries = new ArrayDeque<>(1);
  private boolean watched;

  /** Whether the loop's last submission has come to nothing. Any thread may write it. */
  private volatile boolean stranded;

  private Backlog() {}

  private static Backlog of(Object drain) {
    Attachment place = Attachment.of(drain);
    if (place.get(drain) == null) {
      place.setIfAbsent(drain, new Backlog());
    }
    return (Backlog) Objects.requireNonNull(place.get(drain));
  }

  /**
   * Notes that a drain loop is about to go to its pool. Even the root's gets a backlog: if the pool
   * loses it, the tasks that scopes queue later must find it stranded.
   */
  static void submitting(Object drain) {
    Backlog backlog = of(drain);
    if (backlog.stranded) {
      backlog.stranded = false;
    }
  }

  /** Notes that a task will not run, or run on. Does nothing unless it is a drain loop. */
  public static void strand(@Nullable Object task) {
    if (task != null && Attachment.valueOf(task) instanceof Backlog backlog) {
      backlog.stranded = true;
    }
  }

  /** Notes the ticket of a task that waits for a drain loop to run on a pool. */
  public static Entry add(Object drain, @Nullable Object pool, Ticket ticket) {
    Backlog backlog = of(drain);
    Entry entry = new Entry(ticket, pool);
    if (backlog.append(entry)) {
      Watch.begin(drain, backlog);
    }
    return entry;
  }

  /**
   * For a loop that has stopped until the next task comes, which may be never. Like listeners, the
   * tasks that are left keep their scopes and hold nothing.
   */
  public static void pause(Object drain) {
    for (Entry entry : of(drain).takeAll()) {
      Object ticket = entry.token;
      Frame frame = entry.frame();
      if (frame != null) {
        entry.token = frame;
        Handoff.drop(ticket);
      }
    }
  }

  /** Returns whether a watch must begin. */
  private synchronized boolean append(Entry entry) {
    forgetSettled();
    entries.add(entry);
    boolean first = !watched;
    watched = true;
    return first;
  }

  /** Returns the oldest task that still waits; if there is none, the watch ends. */
  private synchronized @Nullable Entry oldest() {
    forgetSettled();
    watched = !entries.isEmpty();
    return entries.peek();
  }

  private void forgetSettled() {
    while (!entries.isEmpty() && !entries.element().waits()) {
      entries.remove();
    }
  }

  private synchronized List<Entry> takeAll() {
    List<Entry> all = List.copyOf(entries);
    entries.clear();
    return all;
  }
}
