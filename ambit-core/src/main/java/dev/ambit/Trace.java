package dev.ambit;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A record of which thread ran which scope when.
 *
 * <p>It keeps the latest stays in scopes other than the root, up to its capacity. It holds numbers
 * and names, and keeps no scope or thread alive. While it runs, each change of scope reads the
 * clock, and each entry makes one small object. Any thread may use any method.
 */
public final class Trace implements AutoCloseable {
  private static final int MAX_CAPACITY = 1 << 24;
  private static final long OPEN = Long.MAX_VALUE;
  private static final AtomicLong SCOPES_SEEN = new AtomicLong();
  private static final ScopeLocal<Label> LABELS = ScopeLocal.withInitial(Trace::labelCurrentScope);

  private final long originNanos = System.nanoTime();
  private final AtomicReferenceArray<@Nullable Entry> ring;
  private final AtomicLong entries = new AtomicLong();

  @SuppressWarnings("ThreadLocalUsage") // Traces may overlap; the value does not refer to this one.
  private final ThreadLocal<@Nullable Entry> current = new ThreadLocal<>();

  private final Registration listening;
  private volatile long closedAt = OPEN;

  private record Label(long scopeId, long operationId, String operationName) {}

  private static final class Entry {
    final long threadId = Thread.currentThread().getId();
    final String threadName = Thread.currentThread().getName();
    final Label label;
    final long start;

    /** Written once, by the thread that the entry describes. */
    volatile long end = OPEN;

    Entry(Label label, long start) {
      this.label = label;
      this.start = start;
    }
  }

  private Trace(int capacity) {
    ring = new AtomicReferenceArray<>(capacity);
    listening = Scope.onChange((entered, left) -> changed(entered));
  }

  /**
   * Starts recording. Stays that began earlier are not recorded.
   *
   * @param capacity how many stays to keep, from 1 to 16,777,216
   * @throws IllegalArgumentException if the capacity is outside that range
   */
  public static Trace start(int capacity) {
    if (capacity < 1 || capacity > MAX_CAPACITY) {
      throw new IllegalArgumentException(
          "The capacity must be from 1 to " + MAX_CAPACITY + ", but is " + capacity);
    }
    return new Trace(capacity);
  }

  private static Label labelCurrentScope() {
    long id = SCOPES_SEEN.incrementAndGet();
    Operation operation = Operation.getCurrent().orElse(null);
    if (operation == null) {
      return new Label(id, 0, "");
    }
    boolean first = operation.scope().equals(Scope.getCurrent());
    return new Label(id, first ? id : labelOf(operation.scope()).scopeId, operation.name());
  }

  private static Label labelOf(Scope scope) {
    return requireNonNull(LABELS.get(scope));
  }

  private void changed(Scope entered) {
    long now = elapsed();
    Entry previous = current.get();
    if (previous != null) {
      previous.end = now;
    }
    Entry next = entered.equals(Scope.getRootScope()) ? null : new Entry(labelOf(entered), now);
    current.set(next);
    if (next != null) {
      ring.set((int) (entries.getAndIncrement() % ring.length()), next);
    }
  }

  private long elapsed() {
    return System.nanoTime() - originNanos;
  }

  /**
   * Returns the stays that are kept, in the order of their starts. One that is not over ends, in
   * the result, at this call or at {@link #close()}.
   */
  public List<Stay> stays() {
    long limit = Math.min(elapsed(), closedAt);
    List<Stay> stays = new ArrayList<>();
    for (int i = 0; i < ring.length(); i++) {
      Entry entry = ring.get(i);
      if (entry != null && entry.start <= limit) {
        stays.add(
            new Stay(
                entry.threadId,
                entry.threadName,
                entry.label.scopeId,
                entry.label.operationId,
                entry.label.operationName,
                Duration.ofNanos(entry.start),
                Duration.ofNanos(Math.min(entry.end, limit))));
      }
    }
    stays.sort(Comparator.comparing(Stay::start));
    return List.copyOf(stays);
  }

  /** Stops recording. What was recorded can still be read. A second call does nothing. */
  @Override
  public void close() {
    listening.close();
    closedAt = Math.min(closedAt, elapsed());
  }

  /**
   * A stretch of time that one thread spent in one scope.
   *
   * @param threadId the thread's id
   * @param threadName its name when the stay began
   * @param scopeId a positive number for the scope, the same in every trace
   * @param operationId the number of the first scope of its operation, or 0 if it has none
   * @param operationName that operation's name, or the empty string
   * @param start when the stay began, from the start of the trace
   * @param end when it ended, from the start of the trace
   */
  public record Stay(
      long threadId,
      String threadName,
      long scopeId,
      long operationId,
      String operationName,
      Duration start,
      Duration end) {}
}
