package dev.ambit.agent.libraries.netty;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ambit.agent.jdk.pools.Timers;
import dev.ambit.agent.rules.Detours;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.BackLinks;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.frames.Ticket;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.concurrent.Delayed;
import org.jspecify.annotations.Nullable;

/**
 * The frames of a Netty promise's listeners, and the ticket of a promise that is a task.
 *
 * <p>One listener may be on many promises, or on one many times, so each promise has a list beside
 * its own, with an entry for each registration that was made in a scope. Calls to one listener for
 * one promise are interchangeable, and take its entries oldest first. A promise notifies from the
 * root, so a listener without an entry runs there. Netty's own listeners get none: they do a
 * channel's work, and some live as long as it does.
 */
@InJavaBase
public final class NettyPromises {
  private record Entry(Object link, Frame frame) {
    boolean isFor(Object listener) {
      return BackLinks.follow(link) == listener;
    }
  }

  /** Guarded by the promise's monitor, as Netty's own list is. */
  static final class Notes {
    private final ArrayDeque<Entry> entries = new ArrayDeque<>(1);
    private @Nullable Ticket ticket;
  }

  private NettyPromises() {}

  private static @Nullable Notes notesOf(Object promise) {
    return Attachment.of(promise).get(promise) instanceof Notes notes ? notes : null;
  }

  private static Notes makeNotes(Object promise) {
    Notes notes = notesOf(promise);
    if (notes == null) {
      notes = new Notes();
      Attachment.of(promise).set(promise, notes);
    }
    return notes;
  }

  /** Called under the promise's monitor. */
  public static void listenerAdded(Object promise, Object listener) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null && !NettyLoops.isNettys(listener)) {
      makeNotes(promise).entries.add(new Entry(BackLinks.from(promise, listener), frame));
    }
  }

  /** Called under the promise's monitor. A scope withdraws its own registration, if it has one. */
  public static void listenerRemoved(Object promise, Object listener) {
    Notes notes = notesOf(promise);
    if (notes != null && take(notes, listener, Frame.scopeOf(ThreadCell.mine().frame)) == null) {
      take(notes, listener, null);
    }
  }

  private static @Nullable Frame take(Notes notes, Object listener, @Nullable ScopeState only) {
    for (Iterator<Entry> all = notes.entries.iterator(); all.hasNext(); ) {
      Entry entry = all.next();
      if (entry.isFor(listener) && (only == null || entry.frame.scope == only)) {
        all.remove();
        return entry.frame;
      }
    }
    return null;
  }

  /**
   * A future that was born complete has no list: it calls from the scope that added the listener.
   */
  public static @Nullable Object enterListener(Object future, Object listener) {
    Notes notes = notesOf(future);
    Frame frame = null;
    if (notes != null) {
      synchronized (future) {
        frame = take(notes, listener, null);
      }
    }
    return Handoff.enter(frame != null ? frame : ThreadCell.mine().checkpoint());
  }

  /** Progress does not use an entry up, so a listener that several scopes added is in the root. */
  public static @Nullable Object enterProgress(Object promise, Object listener) {
    Notes notes = notesOf(promise);
    Frame frame = null;
    int found = 0;
    if (notes != null) {
      synchronized (promise) {
        for (Entry entry : notes.entries) {
          if (entry.isFor(listener)) {
            frame = entry.frame;
            found++;
          }
        }
      }
    }
    return Handoff.enter(found == 1 ? frame : null);
  }

  static Ticket setTicket(Object task, Ticket ticket) {
    synchronized (task) {
      makeNotes(task).ticket = ticket;
    }
    return ticket;
  }

  /** A ticket works once, so it can stay where it is. */
  private static @Nullable Ticket ticketOf(Object task) {
    Notes notes = notesOf(task);
    if (notes == null) {
      return null;
    }
    synchronized (task) {
      return notes.ticket;
    }
  }

  public static void scheduled(Delayed task, long period) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null && period == 0) {
      setTicket(task, Timers.ticket(frame, task.getDelay(NANOSECONDS)));
    }
  }

  /** Netty also runs a scheduled task just to add it to the timers, and then this is not called. */
  public static Object enterTask(Object task) {
    return Detours.begin(ticketOf(task));
  }

  public static void rejected(Object task) {
    Handoff.drop(ticketOf(task));
  }

  public static void cancelled(Object task, boolean willNotRun) {
    if (willNotRun) {
      rejected(task);
    }
  }
}
