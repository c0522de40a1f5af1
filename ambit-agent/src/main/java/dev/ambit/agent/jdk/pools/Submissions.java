package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.jdk.pools.Ledger.Entry;
import dev.ambit.agent.jdk.pools.Ledger.State;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Ticket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One task object's entries in a {@link Ledger}, oldest first. Guarded by the ledger's lock. */
@InJavaBase
final class Submissions {
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);

  final Object task;

  private final ArrayDeque<Entry> entries = new ArrayDeque<>(1);

  /** Whether two entries have ever been of different frames. */
  private boolean mixed;

  Submissions(Object task) {
    this.task = task;
  }

  void add(Entry entry) {
    Entry newest = entries.peekLast();
    mixed = mixed || (newest != null && frameOf(newest.token) != frameOf(entry.token));
    entries.add(entry);
  }

  /** A ticket that has been cancelled stands for itself. */
  private static @Nullable Object frameOf(@Nullable Object token) {
    Frame frame = token instanceof Ticket ticket ? ticket.peek() : null;
    return frame != null ? frame : token;
  }

  /** Quick, since one that leaves is among the oldest, or is a recent one that was refused. */
  void remove(Entry entry) {
    if (entry.state == State.OFFERING) {
      entries.removeLastOccurrence(entry);
    } else {
      entries.remove(entry);
    }
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Returns whether a stale entry could give one of these submissions another's frame. */
  boolean canBeConfused() {
    return mixed && entries.size() > 1;
  }

  /** Returns the entry that a taken task stands for, or null while that depends on open offers. */
  @Nullable Entry choose() {
    if (entries.size() == 1) {
      return entries.peek();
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

  @Nullable Entry oldestAccepted() {
    for (Entry entry : entries) {
      if (entry.state != State.OFFERING) {
        return entry;
      }
    }
    return null;
  }

  /**
   * Marks or condemns the surplus entries: those already suspect first, then the oldest.
   *
   * @param present how often the task was in the queue, just after the ledger's clock read asOf
   * @param inTransit how many tasks could have been between the queue and their claims
   * @param stale receives the entries to drop
   */
  void judge(int present, long asOf, long inTransit, List<Entry> stale) {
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
}
