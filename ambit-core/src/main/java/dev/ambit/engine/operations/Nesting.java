package dev.ambit.engine.operations;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An operation's place among those that were started inside one another.
 *
 * <p>A family is one linked list, in which each live operation is a pair of brackets around those
 * inside it. An end takes out two brackets, in constant time, and what was between them is still
 * inside every outer pair. So a job that always starts its next run has a list of constant length,
 * and a cancellation is a walk along the list, whatever the depth.
 */
final class Nesting extends Bracket {
  /** Guards the fields of the whole family. No foreign code runs under it. */
  private final Object lock;

  private final Bracket closing = new Bracket();

  /** Null after its end. */
  private @Nullable OperationState operation;

  /** May have ended; see {@link #nearestLive}. */
  private @Nullable Nesting outer;

  /** Whether a cancellation has found, or will find, all that is inside. */
  private boolean cancelled;

  /** Begins a family. */
  Nesting(OperationState outermost) {
    this(outermost, new Object());
  }

  private Nesting(OperationState operation, Object lock) {
    this.operation = operation;
    this.lock = lock;
    join(this, closing);
  }

  /**
   * Places a new operation inside this one or, if this has ended, inside the nearest around it that
   * has not. Returns null if there is none.
   */
  @Nullable Nesting add(OperationState started) {
    synchronized (lock) {
      Nesting around = nearestLive(this);
      if (around == null) {
        return null;
      }
      Nesting inner = new Nesting(started, lock);
      inner.outer = around;
      OperationState enclosing = Objects.requireNonNull(around.operation);
      if (around.cancelled || enclosing.isCancelled()) {
        inner.cancelled = true;
        started.beginCancelled();
      }
      if (enclosing.isAborted()) {
        started.markAborted();
      }
      join(around.closing.previous, inner);
      join(inner.closing, around.closing);
      return inner;
    }
  }

  /** Also shortens the way for the next caller, so that ended operations do not pile up on it. */
  private static @Nullable Nesting nearestLive(@Nullable Nesting from) {
    Nesting live = from;
    while (live != null && live.operation == null) {
      live = live.outer;
    }
    for (Nesting ended = from; ended != live && ended != null; ) {
      Nesting further = ended.outer;
      ended.outer = live;
      ended = further;
    }
    return live;
  }

  /** Returns the operations inside that no earlier call has returned, each before its own. */
  List<OperationState> claimForCancelling() {
    List<OperationState> inside = new ArrayList<>();
    synchronized (lock) {
      if (cancelled || operation == null) {
        return inside;
      }
      cancelled = true;
      for (Bracket at = next; at != closing && at != null; at = at.next) {
        if (at instanceof Nesting inner) {
          if (inner.cancelled) {
            at = inner.closing;
          } else {
            inner.cancelled = true;
            inside.add(Objects.requireNonNull(inner.operation));
          }
        }
      }
    }
    return inside;
  }

  /** Marks the operations inside as aborted. One that already is has marked its own, or will. */
  void markInsideAborted() {
    synchronized (lock) {
      for (Bracket at = next; at != closing && at != null; at = at.next) {
        if (at instanceof Nesting inner) {
          OperationState inside = Objects.requireNonNull(inner.operation);
          if (inside.isAborted()) {
            at = inner.closing;
          } else {
            inside.markAborted();
          }
        }
      }
    }
  }

  /** Returns the time to the earliest deadline of the operation and the live ones around it. */
  long leastNanosLeft() {
    long least = Long.MAX_VALUE;
    synchronized (lock) {
      for (Nesting at = this; at != null && at.operation != null; at = nearestLive(at.outer)) {
        least = Math.min(least, at.operation.ownNanosLeft());
      }
    }
    return least;
  }

  /** Takes the operation out, at its end. */
  void leave() {
    synchronized (lock) {
      operation = null;
      outer = nearestLive(outer);
      if (outer == null) {
        separateInner();
      }
      unlink(this);
      unlink(closing);
    }
  }

  /** With nothing around them, one that its owner forgot must not be kept by its neighbours. */
  private void separateInner() {
    for (Bracket at = next; at instanceof Nesting inner; ) {
      at = inner.closing.next;
      inner.outer = null;
      inner.previous = null;
      inner.closing.next = null;
    }
    join(this, closing);
  }

  private static void unlink(Bracket bracket) {
    join(bracket.previous, bracket.next);
    bracket.previous = null;
    bracket.next = null;
  }

  private static void join(@Nullable Bracket first, @Nullable Bracket second) {
    if (first != null) {
      first.next = second;
    }
    if (second != null) {
      second.previous = first;
    }
  }
}
