package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.agent.weave.WeakTable;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.support.Alarm;
import dev.ambit.engine.support.Chain;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of the tasks in a queue whose insides Ambit does not know: one entry for each
 * submission. Submissions of one task object are interchangeable, and are served oldest first.
 *
 * <p>The danger is an entry whose task left the queue unseen, through {@code getQueue().clear()} or
 * a queue that drops or merges tasks: a later submission of that object would run in its scope. So
 * whenever there are more entries than queued tasks, the ledger is compared with the queue: before
 * a task that has entries of several frames is submitted or run, and on a timer, which releases the
 * holds. An entry that is missing from the queue may be in the hands of a worker that has not
 * claimed it yet. If there can be such a worker the entry is only marked; it is then served last,
 * and dropped after a grace period. The ledger errs towards the root.
 *
 * <p>The queue is foreign code, and is never called with the lock held.
 */
@InJavaBase
final class Ledger {
  private static final long AUDIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long OFFER_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A longer queue is scanned on a submission only if an entry is certainly stale. */
  private static final int SHORT_QUEUE = 64;

  private static final WeakTable LEDGERS = new WeakTable();
  private static volatile boolean anyUsed;

  enum State {
    OFFERING,
    QUEUED,
    MISSING,
    GONE
  }

  private final WeakReference<Collection<?>> queue;
  private final Chain<ThreadCell> workers = new Chain<>();
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition offerSettled = lock.newCondition();
  private final Alarm timer = new Alarm(AUDIT_NANOS, this::auditOnTimer);

  /** Until a scope uses the queue, the root's submissions get no entries. Set under the lock. */
  private volatile boolean used;

  // Guarded by the lock, as are the entries.
  private final IdentityHashMap<Object, Submissions> byTask = new IdentityHashMap<>(4);
  private long clock;
  private long claims;

  /** The entries that are queued or missing. Written under the lock, so it needs no fence. */
  private final AtomicInteger accepted = new AtomicInteger();

  /** One submission. */
  final class Entry {
    final @Nullable Object token;
    State state = State.OFFERING;
    long acceptedAt;
    long missingSince;

    private final Submissions siblings;

    private Entry(Submissions siblings, @Nullable Object token) {
      this.siblings = siblings;
      this.token = token;
    }

    boolean isFor(Object task) {
      return siblings.task == task;
    }

    boolean isIn(Collection<?> tasks) {
      return queue.refersTo(tasks);
    }

    /** Records the queue's answer to the offer. */
    void settle(boolean inQueue) {
      if (settleAs(inQueue ? State.QUEUED : State.GONE) && !inQueue) {
        Handoff.drop(token);
      }
    }

    /** Settles an offer whose answer is unknown. */
    void settleByLooking() {
      if (settleAs(State.MISSING)) {
        audit(null, null);
      }
    }

    private boolean settleAs(State next) {
      lock.lock();
      try {
        if (state != State.OFFERING) {
          return false;
        }
        if (next == State.GONE) {
          remove(this);
        } else {
          accept(this, next);
        }
        offerSettled.signalAll();
      } finally {
        lock.unlock();
      }
      watch();
      return true;
    }
  }

  private Ledger(Collection<?> queue) {
    this.queue = new WeakReference<>(queue);
  }

  static Ledger of(Collection<?> queue) {
    Object ledger = LEDGERS.get(queue);
    return (Ledger) (ledger != null ? ledger : LEDGERS.putIfAbsent(queue, new Ledger(queue)));
  }

  static boolean anyUsed() {
    return anyUsed;
  }

  /** Adds a thread that takes from the queue, and returns its removal. */
  @Nullable Runnable addWorker(ThreadCell worker) {
    return workers.addRemovable(worker);
  }

  /** Makes the entry for a task that is about to be offered, if it needs one. */
  @Nullable Entry offering(Object task, @Nullable Frame frame) {
    if (!used) {
      if (frame == null) {
        return null;
      }
      begin();
    }
    Object token = FutureTasks.issue(task, frame);
    Entry entry;
    boolean confusable;
    lock.lock();
    try {
      entry = add(task, token);
      confusable = entry.siblings.canBeConfused();
    } finally {
      lock.unlock();
    }
    if (confusable && mayBeStale(0)) {
      audit(null, null);
    }
    return entry;
  }

  /** Gives entries to the tasks that the root has queued so far. */
  private void begin() {
    Object[] waiting = snapshot();
    lock.lock();
    try {
      if (!used) {
        for (Object task : waiting) {
          accept(add(task, null), State.QUEUED);
        }
        used = true;
        anyUsed = true;
      }
    } finally {
      lock.unlock();
    }
    watch();
  }

  /** Returns the token for a task that a worker has taken, and ends that worker's taking. */
  @Nullable Object claim(Object task, ThreadCell worker) {
    if (!used) {
      return null;
    }
    boolean looked = false;
    long patience = OFFER_WAIT_NANOS;
    boolean interrupted = false;
    lock.lock();
    try {
      while (true) {
        Submissions entries = byTask.get(task);
        if (entries == null) {
          return null;
        }
        if (entries.canBeConfused() && !looked) {
          looked = true;
          lock.unlock();
          try {
            if (mayBeStale(1)) {
              audit(task, worker);
            }
          } finally {
            lock.lock();
          }
          continue;
        }
        Entry entry = entries.choose();
        if (entry != null) {
          remove(entry);
          claims++;
          return entry.token;
        }
        if (patience <= 0) {
          return null;
        }
        // The submitter whose offer succeeded is about to say so.
        try {
          patience = offerSettled.awaitNanos(patience);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      worker.taking = false;
      lock.unlock();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Drops the entry of a task that was seen to leave the queue. */
  void removed(Object task) {
    Entry oldest;
    lock.lock();
    try {
      Submissions entries = byTask.get(task);
      oldest = entries == null ? null : entries.oldestAccepted();
      if (oldest != null) {
        remove(oldest);
      }
    } finally {
      lock.unlock();
    }
    if (oldest != null) {
      Handoff.dropUnderLock(oldest.token);
    } else if (used) {
      // The queue matched an equal task, not this one.
      audit(null, null);
    }
  }

  private boolean mayBeStale(int inHand) {
    Collection<?> tasks = queue.get();
    int entries = accepted.get();
    int size = tasks == null ? 0 : tasks.size();
    int unexplained = entries - size - inHand;
    return unexplained > 0 && (size <= SHORT_QUEUE || unexplained > takersOtherThan(null) - inHand);
  }

  /** Compares the entries with the queue, and with the task that the calling worker has in hand. */
  private void audit(@Nullable Object inHand, @Nullable ThreadCell caller) {
    long asOf;
    long claimsBefore;
    lock.lock();
    try {
      asOf = clock;
      claimsBefore = claims;
    } finally {
      lock.unlock();
    }
    IdentityHashMap<Object, Integer> present = new IdentityHashMap<>();
    for (Object task : snapshot()) {
      present.put(task, present.getOrDefault(task, 0) + 1);
    }
    if (inHand != null) {
      present.put(inHand, present.getOrDefault(inHand, 0) + 1);
    }
    List<Entry> stale = new ArrayList<>();
    lock.lock();
    try {
      long inTransit = takersOtherThan(caller) + claims - claimsBefore;
      for (Submissions entries : byTask.values()) {
        entries.judge(present.getOrDefault(entries.task, 0), asOf, inTransit, stale);
      }
      stale.forEach(this::remove);
    } finally {
      lock.unlock();
    }
    for (Entry entry : stale) {
      Handoff.dropUnderLock(entry.token);
    }
  }

  private void auditOnTimer() {
    try {
      Collection<?> tasks = queue.get();
      if (accepted.get() > (tasks == null ? 0 : tasks.size())) {
        audit(null, null);
      }
    } finally {
      watch();
    }
  }

  private void watch() {
    if (accepted.get() > 0) {
      timer.set();
    }
  }

  private int takersOtherThan(@Nullable ThreadCell caller) {
    int takers = 0;
    for (ThreadCell worker : workers.snapshot()) {
      if (worker.taking && worker != caller) {
        takers++;
      }
    }
    return takers;
  }

  private Object[] snapshot() {
    Collection<?> tasks = queue.get();
    try {
      return tasks == null ? new Object[0] : tasks.toArray();
    } catch (RuntimeException cannotBeListed) {
      return new Object[0];
    }
  }

  private Entry add(Object task, @Nullable Object token) {
    Submissions known = byTask.get(task);
    Submissions entries = known != null ? known : new Submissions(task);
    Entry entry = new Entry(entries, token);
    entries.add(entry);
    if (known == null) {
      // Last, so that running out of memory cannot leave a task with no entries.
      byTask.put(task, entries);
    }
    return entry;
  }

  private void accept(Entry entry, State state) {
    entry.state = state;
    entry.acceptedAt = ++clock;
    if (state == State.MISSING) {
      entry.missingSince = System.nanoTime();
    }
    accepted.setRelease(accepted.getPlain() + 1);
  }

  private void remove(Entry entry) {
    entry.siblings.remove(entry);
    if (entry.siblings.isEmpty()) {
      byTask.remove(entry.siblings.task);
    }
    if (entry.state != State.OFFERING) {
      accepted.setRelease(accepted.getPlain() - 1);
    }
    entry.state = State.GONE;
  }
}
