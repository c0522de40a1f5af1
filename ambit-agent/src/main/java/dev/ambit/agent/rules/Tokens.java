package dev.ambit.agent.rules;

import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Bound;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import org.jspecify.annotations.Nullable;

/** Keeps a token on an object that a library makes for a single hand-off. */
@InJavaBase
public final class Tokens {
  private Tokens() {}

  /** For a callback, which may never run and so does not hold its operation. */
  public static void capture(Object owner) {
    keep(owner, ThreadCell.mine().capture());
  }

  /** For queued work, which must reach {@link #redeem} or {@link #drop}. */
  public static void issue(Object owner) {
    keep(owner, Handoff.issue());
  }

  private static void keep(Object owner, @Nullable Object token) {
    if (token != null) {
      Attachment.of(owner).set(owner, token);
    }
  }

  /** Enters the object's frame, or the root if it has none. The object keeps nothing. */
  public static @Nullable Object redeem(Object owner) {
    return Handoff.enter(Attachment.of(owner).take(owner));
  }

  /** Enters the frame of an object that may run again. */
  public static @Nullable Object enter(@Nullable Object owner) {
    // A rule may name a class that keeps something else there, as a subscriber does.
    Object token = owner == null ? null : Attachment.of(owner).get(owner);
    return Handoff.enter(token instanceof Frame || token instanceof Ticket ? token : null);
  }

  /** Leaves the frame that was last entered for that of the next object in a chain. */
  public static @Nullable Object moveOn(@Nullable Object saved, @Nullable Object next) {
    Handoff.exit(saved);
    return enter(next);
  }

  public static void drop(Object owner) {
    Handoff.drop(Attachment.of(owner).take(owner));
  }

  public static void dropIf(boolean cancelled, Object owner) {
    if (cancelled) {
      drop(owner);
    }
  }

  /** Returns its argument, for a hook to save a holder that a later hook cannot reach. */
  public static @Nullable Object remember(@Nullable Object owner) {
    return owner;
  }

  /** Redeems the object's token around its task. */
  public static void run(Object owner, Runnable task) {
    new Bound.Task(Attachment.of(owner).take(owner), task).run();
  }
}
