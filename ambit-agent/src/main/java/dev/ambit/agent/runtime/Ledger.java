package dev.ambit.agent.runtime;

import dev.ambit.engine.Alarm;
import dev.ambit.engine.Chain;
import dev.ambit.engine.Frame;
import dev.ambit.engine.Handoff;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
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
 * such a task is submitted or run again, and on a timer, which releases the holds. An entry that is
 * missing from the queue may be in the hands of a worker that has not claimed it yet. If there can
 * be such a worker the entry is only marked; it is then served last, and dropped after a grace
 * period. The ledger errs towards the root.
 *
 * <p>The queue is foreign code, and is never called with the lock held.
 */
final class Ledger {
  private static final long AUDIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long OFFER_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A longer queue is scanned on a submission only if an entry is certainly stale. */
  private static final int SHORT_QUEUE = 64;

  private static final WeakTable LEDGERS = new WeakTable();
  private static volatile boolean anyUsed;

  private enum State {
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
  private final IdentityHashMap<Object, ArrayDeque<Entry>> byTask = new IdentityHashMap<>();
  private long clock;
  private long claims;

  /** The entries that are queued or missing. Written under the lock. */
  private volatile int accepted;

  /** One submission. */
  final class Entry {
    private final Object task;
    private final @Nullable Object token;
    private State state = State.OFFERING;
    private long acceptedAt;
    private long missingSince;

    private Entry(Object task, @Nullable Object token) {
      this.task = task;
      this.token = token;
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
        return true;
      } finally {
        lock.unlock();
      }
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
    Entry entry = new Entry(task, FutureTasks.issue(task, frame));
    boolean repeated;
    lock.lock();
    try {
      repeated = add(entry);
    } finally {
      lock.unlock();
    }
    if (repeated && mayBeStale(0)) {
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
          Entry entry = new Entry(task, null);
          add(entry);
          accept(entry, State.QUEUED);
        }
        used = true;
        anyUsed = true;
      }
    } finally {
      lock.unlock();
    }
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
        ArrayDeque<Entry> entries = byTask.get(task);
        if (entries == null) {
          return null;
        }
        if (entries.size() > 1 && !looked) {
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
        Entry entry = choose(entries);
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

  /** Returns the entry that a taken task stands for, or null while that depends on open offers. */
  private static @Nullable Entry choose(ArrayDeque<Entry> entries) {
    if (entries.size() == 1) {
      return entries.getFirst();
    }
    Entry newestMissing = null;
    boolean open = false;
    for (Entry entry : entries) {
      if (entry.state == State.QUEUED) {
        return entry;
      }
      if (entry.state == State.MISSING) {
        // Passed over, so it may be standing in for a task that is still queued.
        entry.missingSince = System.nanoTime();
        newestMissing = entry;
      } else {
        open = true;
      }
    }
    return open ? null : newestMissing;
  }

  /** Drops the entry of a task that was seen to leave the queue. */
  void removed(Object task) {
    Entry oldest = null;
    lock.lock();
    try {
      for (Entry entry : byTask.getOrDefault(task, new ArrayDeque<>(0))) {
        if (entry.state != State.OFFERING) {
          oldest = entry;
          break;
        }
      }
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
    int entries = accepted;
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
      for (Map.Entry<Object, ArrayDeque<Entry>> task : byTask.entrySet()) {
        judge(task.getValue(), present.getOrDefault(task.getKey(), 0), asOf, inTransit, stale);
      }
      stale.forEach(this::remove);
    } finally {
      lock.unlock();
    }
    for (Entry entry : stale) {
      Handoff.dropUnderLock(entry.token);
    }
  }

  /** Marks or condemns one task's surplus entries: those already suspect first, then the oldest. */
  private static void judge(
      ArrayDeque<Entry> entries, int present, long asOf, long inTransit, List<Entry> stale) {
    List<Entry> judged = new ArrayList<>();
    for (State state : List.of(State.MISSING, State.QUEUED)) {
      for (Entry entry : entries) {
        if (entry.state == state && entry.acceptedAt <= asOf) {
          judged.add(entry);
        }
      }
    }
    long now = System.nanoTime();
    int surplus = judged.size() - present;
    for (int i = 0; i < judged.size(); i++) {
      Entry entry = judged.get(i);
      if (i >= surplus) {
        entry.state = State.QUEUED;
      } else if (i < surplus - inTransit
          || (entry.state == State.MISSING && now - entry.missingSince > GRACE_NANOS)) {
        stale.add(entry);
      } else if (entry.state == State.QUEUED) {
        entry.state = State.MISSING;
        entry.missingSince = now;
      }
    }
  }

  private void auditOnTimer() {
    try {
      Collection<?> tasks = queue.get();
      if (accepted > (tasks == null ? 0 : tasks.size())) {
        audit(null, null);
      }
    } finally {
      if (accepted > 0) {
        timer.set();
      }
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

  /** Returns whether the task already had an entry. */
  private boolean add(Entry entry) {
    ArrayDeque<Entry> entries = byTask.get(entry.task);
    if (entries == null) {
      entries = new ArrayDeque<>(1);
      byTask.put(entry.task, entries);
    }
    entries.addLast(entry);
    return entries.size() > 1;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
  private void accept(Entry entry, State state) {
    entry.state = state;
    entry.acceptedAt = ++clock;
    if (state == State.MISSING) {
      entry.missingSince = System.nanoTime();
    }
    accepted++;
    timer.set();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
  private void remove(Entry entry) {
    ArrayDeque<Entry> entries = Objects.requireNonNull(byTask.get(entry.task));
    if (entry.state == State.OFFERING) {
      entries.removeLastOccurrence(entry);
    } else {
      entries.removeFirstOccurrence(entry);
      accepted--;
    }
    entry.state = State.GONE;
    if (entries.isEmpty()) {
      byTask.remove(entry.task);
    }
  }
}
