package dev.ambit.engine.operations;

import dev.ambit.engine.support.Background;
import dev.ambit.engine.support.Log;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** An operation's deadline, tags, usage and shields. Most have none, so this is made on need. */
public final class Extras {
  private static final int MAX_TAGS = 16;
  private static final int MAX_KEY_LENGTH = 64;
  private static final int MAX_VALUE_LENGTH = 256;
  private static final AtomicLong IDS = new AtomicLong();

  /** Tells the operation from others in a recording, and in a {@link Shield}'s frames. */
  public final long id = IDS.incrementAndGet();

  // Replaced whole, under this object's lock.
  private volatile Map<String, String> tags = Map.of();
  private volatile @Nullable Deadline deadline;
  private volatile @Nullable Tally tally;

  /** The shield that each thread is inside now. Guarded by this. */
  private @Nullable IdentityHashMap<Thread, Shield> shields;

  /** A time on the scale of {@code System.nanoTime()}, and the timer that is set for it. */
  private record Deadline(long due, Future<?> timer) {}

  Extras() {}

  Map<String, String> tags() {
    return tags;
  }

  void inheritTags(Map<String, String> outer) {
    tags = outer;
  }

  /** Sets a tag, or throws if it is past a limit. */
  public synchronized void tag(String key, String value) {
    if (key.isBlank() || key.length() > MAX_KEY_LENGTH) {
      throw new IllegalArgumentException(
          "A tag's key must not be blank, nor longer than " + MAX_KEY_LENGTH + " characters");
    }
    if (value.length() > MAX_VALUE_LENGTH) {
      throw new IllegalArgumentException(
          "The value of the tag "
              + Log.quote(key)
              + " has "
              + value.length()
              + " characters. Shorten it to "
              + MAX_VALUE_LENGTH);
    }
    Map<String, String> next = new TreeMap<>(tags);
    next.put(key, value);
    if (next.size() > MAX_TAGS) {
      throw new IllegalStateException(
          "An operation may have "
              + MAX_TAGS
              + " tags, so there is no room for "
              + Log.quote(key)
              + ". Keep other data in a ScopeLocal.");
    }
    tags = Collections.unmodifiableMap(next);
  }

  /** Sets the deadline, unless there is an earlier one. */
  synchronized void runAfter(long nanos, Runnable expire) {
    if (nanos < nanosLeft()) {
      removeDeadline();
      deadline = new Deadline(System.nanoTime() + nanos, Background.schedule(nanos, expire));
    }
  }

  /** Returns the time until the deadline: zero after it, and the largest long without one. */
  long nanosLeft() {
    Deadline set = deadline;
    return set == null ? Long.MAX_VALUE : Math.max(0, set.due - System.nanoTime());
  }

  synchronized void removeDeadline() {
    Deadline set = deadline;
    if (set != null) {
      deadline = null;
      set.timer.cancel(false);
    }
  }

  Tally tally() {
    Tally known = tally;
    return known != null ? known : firstTally();
  }

  private synchronized Tally firstTally() {
    Tally known = tally;
    if (known == null) {
      known = new Tally();
      tally = known;
    }
    return known;
  }

  /** Notes the shield that a thread is inside, or none, and returns the one before. */
  synchronized @Nullable Shield setShield(Thread thread, @Nullable Shield shield) {
    if (shields == null) {
      shields = new IdentityHashMap<>(2);
    }
    return shield == null ? shields.remove(thread) : shields.put(thread, shield);
  }

  /** Interrupts one of the operation's own threads: now, or when it leaves its shield. */
  synchronized void interrupt(Thread thread) {
    Shield shield = shields == null ? null : shields.get(thread);
    if (shield == null) {
      thread.interrupt();
    } else {
      shield.owesInterrupt = true;
    }
  }
}
