package dev.ambit.agent.libraries.cats;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs each fiber of Cats Effect in the frame that started it, unless it serves others.
 *
 * <p>Any fiber may be a worker that a request happened to start, and its loop is data, which no
 * rewriter can see. But others can reach it only through a <em>mailbox</em>: a reference that is
 * modified, or a queue's buffer. So a fiber watches the mailbox that it used last, and goes to the
 * root for good if that is shared, which means that two scopes have made or used it. A sender marks
 * the mailbox before it sends, and the fiber looks after each step that could have given it a
 * message, so it handles none too early.
 *
 * <p>A dispatcher's workers are such fibers. Each also moves to the frame of the caller whose
 * effect it is about to run or fork, and is back in the root when it asks for the next.
 *
 * <p>What the root makes has no attachment.
 */
@InJavaBase
public final class Effects {
  private static final ThreadLocal<@Nullable Slice> CURRENT = new ThreadLocal<>();

  private static final Mailbox OF_THE_ROOT = new Mailbox(ScopeState.ROOT, true);

  /** Marks a semaphore's state, which passes no messages. */
  private static final Object NO_MAILBOX = new Object();

  /** Used by one thread at a time. The library's own hand-over of the fiber publishes it. */
  static final class Owner {
    @Nullable Frame frame;
    @Nullable Mailbox watched;

    Owner(Frame frame) {
      this.frame = frame;
    }
  }

  /** Refers to the scope that made it. */
  static final class Mailbox extends WeakReference<ScopeState> {
    volatile boolean shared;

    Mailbox(ScopeState maker, boolean shared) {
      super(maker);
      this.shared = shared;
    }
  }

  /** A fiber's time on a thread. */
  private record Slice(Object fiber, @Nullable Slice outer, @Nullable Object saved) {}

  private Effects() {}

  public static void created(Object fiber) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null) {
      Attachment.of(fiber).set(fiber, new Owner(frame));
    }
  }

  public static Object enter(Object fiber) {
    Owner owner = (Owner) Attachment.valueOf(fiber);
    Object saved = Handoff.enter(owner == null || disown(owner) ? null : owner.frame);
    Slice slice = new Slice(fiber, CURRENT.get(), saved);
    CURRENT.set(slice);
    return slice;
  }

  public static void leave(@Nullable Object begun) {
    if (begun instanceof Slice slice) {
      CURRENT.set(slice.outer);
      Handoff.exit(slice.saved);
    }
  }

  /** Called between a fiber's steps. */
  public static void review(@Nullable Object attached) {
    if (attached instanceof Owner owner && disown(owner)) {
      ThreadCell.mine().switchTo(null);
    }
  }

  private static boolean disown(Owner owner) {
    Mailbox watched = owner.watched;
    if (watched == null || !watched.shared) {
      return false;
    }
    owner.frame = null;
    owner.watched = null;
    return true;
  }

  public static void mailboxCreated(Object mailbox) {
    Frame frame = ThreadCell.mine().frame;
    if (frame != null) {
      Attachment.of(mailbox).set(mailbox, new Mailbox(frame.scope, false));
    }
  }

  public static void holdsPermits(Object reference) {
    Attachment.of(reference).set(reference, NO_MAILBOX);
  }

  public static void using(@Nullable Object attached) {
    if (attached == NO_MAILBOX) {
      return;
    }
    Mailbox mailbox = attached instanceof Mailbox made ? made : OF_THE_ROOT;
    Frame frame = ThreadCell.mine().frame;
    if (!mailbox.shared && !mailbox.refersTo(Frame.scopeOf(frame))) {
      mailbox.shared = true;
    }
    Slice slice = frame == null ? null : CURRENT.get();
    if (slice != null && Attachment.valueOf(slice.fiber) instanceof Owner owner) {
      Mailbox before = owner.watched;
      owner.watched = before != null && before.shared ? before : mailbox;
    }
  }

  /** Takes the frame of a dispatcher's caller. A worker of another effect type is left alone. */
  public static void serving(@Nullable Object caller) {
    Slice slice = CURRENT.get();
    if (slice != null) {
      Frame frame = (Frame) caller;
      Attachment.of(slice.fiber).set(slice.fiber, frame == null ? null : new Owner(frame));
      ThreadCell.mine().switchTo(frame);
    }
  }
}
