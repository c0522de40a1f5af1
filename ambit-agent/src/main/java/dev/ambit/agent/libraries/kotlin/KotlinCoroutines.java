package dev.ambit.agent.libraries.kotlin;

import dev.ambit.agent.rules.Backlog;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.BackLinks;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Kotlin's coroutines.
 *
 * <p>A continuation remembers the frame that it was made in, and then the one that it last
 * suspended in. That is noted just before the suspension is published, not when its thread has
 * unwound, because by then another thread may have resumed it. Whatever resumes a continuation
 * enters its frame first and restores its own afterwards. That includes the dispatchers' tasks, so
 * that the updates and restores of context elements, which come out of order when contexts nest,
 * touch only the coroutine's own task values.
 *
 * <p>A continuation's attachment is null for the root, the {@link Frame} that it was made in, a
 * {@link Parked}, or {@link #SEQUENCE}. A dispatcher's task has a {@linkplain BackLinks link} to
 * the continuation that it stands for, or to another such task; a dispatcher has one to its pool.
 */
@InJavaBase
public final class KotlinCoroutines {
  /** Marks the body of a {@code sequence}, which like any iterator runs in its caller's scope. */
  private static final Parked SEQUENCE = new Parked(null, false);

  static final class Parked {
    final @Nullable Frame frame;
    final boolean hasSuspended;

    /** Written before the continuation is queued, and then by the thread that takes it. */
    @Nullable Ticket ticket;

    Parked(@Nullable Frame frame, boolean hasSuspended) {
      this.frame = frame;
      this.hasSuspended = hasSuspended;
    }
  }

  private KotlinCoroutines() {}

  /** A suspending lambda with no completion is only a template, which any operation may start. */
  public static void created(Object continuation, @Nullable Object completion) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null && completion != null) {
      attach(continuation, frame);
    }
  }

  public static void sequenceCreated(Object continuation) {
    attach(continuation, SEQUENCE);
  }

  public static void standsFor(Object owner, Object delegate) {
    attach(owner, BackLinks.from(owner, delegate));
  }

  /** Called by a coroutine that may be about to suspend. Its open entries go with it. */
  public static void suspending(Object suspended) {
    Object continuation = continuationOf(suspended);
    Object state = Attachment.valueOf(continuation);
    Frame frame = ThreadCell.mine().checkpoint();
    boolean known = state == SEQUENCE || (hasSuspended(state) && frameOf(state) == frame);
    if (!known && (state != null || frame != null)) {
      attach(continuation, new Parked(frame, true));
    }
  }

  /** As {@link #queued}, for a dispatcher that takes turns on another. */
  public static void limited(Object task, Object limiter, Object dispatcher) {
    Ticket ticket = queued(task);
    Object pool = ticket == null ? null : BackLinks.follow(Attachment.valueOf(dispatcher));
    if (ticket != null && pool instanceof ExecutorService) {
      Backlog.add(limiter, pool, ticket);
    }
  }

  /** Makes a task that has gone to a queue hold its operation, and returns any new ticket. */
  public static @Nullable Ticket queued(Object task) {
    Frame frame = ThreadCell.mine().frame;
    if (frame == null
        || frame.scope.operation() == null
        || !task.getClass().getName().startsWith("kotlinx.coroutines.")) {
      return null;
    }
    Object continuation = continuationOf(task);
    Object state = Attachment.valueOf(continuation);
    if (state instanceof Frame made) {
      state = new Parked(made, false);
      attach(continuation, state);
    }
    if (state instanceof Parked parked && parked.frame != null && parked.ticket == null) {
      parked.ticket = Ticket.holding(parked.frame);
      return parked.ticket;
    }
    return null;
  }

  /** As {@link #enter}, for a task that has come from a queue. */
  public static @Nullable Object enterQueued(Object task) {
    Object state = Attachment.valueOf(continuationOf(task));
    if (state instanceof Parked parked && parked.ticket != null) {
      Ticket ticket = parked.ticket;
      parked.ticket = null;
      if (ticket.peek() != null) {
        return Handoff.enter(ticket);
      }
    }
    return Handoff.enter(frameOf(state));
  }

  /** Enters the frame of the coroutine that a task stands for. */
  public static @Nullable Object enter(Object task) {
    return Handoff.enter(frameOf(Attachment.valueOf(continuationOf(task))));
  }

  /** A first step keeps the values that context elements have just set for it. */
  public static @Nullable Object resume(@Nullable Object state) {
    ThreadCell cell = ThreadCell.mine();
    Frame frame = frameOf(state);
    boolean stays =
        state == SEQUENCE
            || (!hasSuspended(state) && frame != null && frame.scope == Frame.scopeOf(cell.frame));
    return stays ? cell.checkpoint() : Handoff.enter(cell, frame);
  }

  /** Returns what {@code Handoff.exit} needs to undo the writes of a child that starts in place. */
  public static @Nullable Object currentFrame() {
    return ThreadCell.mine().checkpoint();
  }

  public static void finished(Object continuation) {
    Attachment.of(continuation).take(continuation);
  }

  private static Object continuationOf(Object task) {
    Object next = BackLinks.follow(Attachment.valueOf(task));
    return next == null || next instanceof Frame || next instanceof Parked
        ? task
        : continuationOf(next);
  }

  private static boolean hasSuspended(@Nullable Object state) {
    return state instanceof Parked parked && parked.hasSuspended;
  }

  private static @Nullable Frame frameOf(@Nullable Object state) {
    return state instanceof Parked parked ? parked.frame : (Frame) state;
  }

  private static void attach(Object owner, Object value) {
    Attachment.of(owner).set(owner, value);
  }
}
