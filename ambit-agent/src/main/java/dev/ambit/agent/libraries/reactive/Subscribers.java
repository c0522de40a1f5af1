package dev.ambit.agent.libraries.reactive;

import dev.ambit.agent.rules.Detours;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.Attached;
import dev.ambit.agent.weave.Attachment;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.agent.weave.Supertypes;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Subscribers of reactive streams, and so each operator of a subscribed chain.
 *
 * <p>Following tasks is not enough here: a hot source calls its subscribers directly, and an
 * operator's drain loop does everyone's work on the turn of whoever signalled last. So a subscriber
 * is given an owner, the frame in which it was first passed to {@code subscribe}, and each signal
 * to it runs in the owner's scope. A signal that is already in that scope is a plain call, which
 * keeps the task values that the operator before it wrote and costs a few loads.
 *
 * <p>After its last signal a subscriber refers to its owner only weakly, because caches and users'
 * handles keep finished chains. It cannot just forget the owner: an operator whose source has
 * completed may still have a buffer to drain. While it has, the subscriber after it is unfinished,
 * and keeps the scope alive.
 *
 * <p>A subscriber's attachment is null if it has not subscribed, a {@link Frame}, or a {@link
 * WeakOwner}. A class that only looks like a subscriber may have another table's attachment.
 */
@InJavaBase
public final class Subscribers {
  /** The owner of a subscriber that two scopes have subscribed. */
  private static final WeakOwner CONTESTED = new WeakOwner(ScopeState.ROOT);

  private static final ClassValue<Kind> KINDS =
      new ClassValue<>() {
        @Override
        protected Kind computeValue(Class<?> type) {
          return new Kind(type);
        }
      };

  /** What is known of one class of subscriber. */
  private static final class Kind {
    /** Where the owner is kept. A superclass may have a field of its own for that. */
    final Attachment[] places;

    /** Whether each object serves one subscription, whichever threads pass it on. */
    final boolean singleUse;

    /** Whether it is one of Mutiny's whose first item is also its last signal. */
    final boolean endsWithItem;

    /** The JDK's own subscribers have no hooks, so an owner would never be used or let go. */
    final boolean isJdks;

    Kind(Class<?> type) {
      String name = type.getName();
      ClassLoader loader = type.getClassLoader();
      places = Attachment.allOf(type);
      singleUse =
          name.startsWith("reactor.")
              || name.startsWith("io.reactivex.")
              || name.startsWith("io.smallrye.mutiny.");
      endsWithItem =
          Supertypes.anyBeginsWith(type, "io.smallrye.mutiny.subscription.UniSubscriber");
      isJdks = loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    @Nullable Object ownerOf(Object subscriber) {
      return places[0].get(subscriber);
    }

    void setOwner(Object subscriber, Object owner) {
      for (Attachment place : places) {
        place.set(subscriber, owner);
      }
    }
  }

  /** Stands for a frame, then for its scope's starting frame, then for the root, as each goes. */
  static final class WeakOwner extends WeakReference<Frame> {
    private final WeakReference<Frame> scope;

    WeakOwner(Frame frame) {
      super(frame);
      scope = frame == frame.scope ? this : new WeakReference<>(frame.scope);
    }

    @Nullable Frame frame() {
      Frame frame = get();
      return frame != null ? frame : scope.get();
    }
  }

  private Subscribers() {}

  public static void subscribing(@Nullable Object subscriber) {
    if (subscriber == null) {
      return;
    }
    Kind kind = KINDS.get(subscriber.getClass());
    Object owner = kind.ownerOf(subscriber);
    if (kind.isJdks || (owner != null && (kind.singleUse || owner == CONTESTED))) {
      return;
    }
    Frame current = ThreadCell.mine().capture();
    if (owner != null && Frame.scopeOf(frameOf(owner)) != Frame.scopeOf(current)) {
      kind.setOwner(subscriber, CONTESTED);
    } else {
      kind.setOwner(subscriber, current == null ? ScopeState.ROOT : current);
    }
  }

  /** As {@link #subscribing}, for what an operator has just made for its source to signal. */
  public static void passedOn(@Nullable Object subscriber) {
    if (!(subscriber instanceof Attached operator)) {
      subscribing(subscriber);
    } else if (operator.ambitAttachment() == null) {
      Frame current = ThreadCell.mine().capture();
      operator.ambitAttach(current == null ? ScopeState.ROOT : current);
    }
  }

  public static void allSubscribing(@Nullable Object @Nullable [] subscribers) {
    if (subscribers != null) {
      for (Object subscriber : subscribers) {
        subscribing(subscriber);
      }
    }
  }

  /**
   * Enters the owner's scope unless that is current, and returns what {@link Detours#end} needs.
   */
  public static @Nullable Object signal(@Nullable Object owner) {
    ThreadCell cell = ThreadCell.mine();
    // Small enough to be inlined in every operator.
    return owner == null
            || (owner instanceof Frame frame && frame.scope == Frame.scopeOf(cell.frame))
        ? null
        : enterIfOther(cell, owner);
  }

  private static @Nullable Object enterIfOther(ThreadCell cell, @Nullable Object owner) {
    if (!(owner instanceof Frame || owner instanceof WeakOwner)) {
      return null;
    }
    Frame frame = frameOf(owner);
    return Frame.scopeOf(frame) == Frame.scopeOf(cell.frame)
        ? null
        : Detours.begin(frame == ScopeState.ROOT ? null : frame);
  }

  /** As {@link #signal}, for one that ends the subscription. */
  public static @Nullable Object lastSignal(Object subscriber, @Nullable Object owner) {
    if (owner != ScopeState.ROOT && owner instanceof Frame frame) {
      setWeakOwner(subscriber, frame);
    }
    return signal(owner);
  }

  /** As {@link #signal} or {@link #lastSignal}, whichever an item is to this subscriber. */
  public static @Nullable Object item(Object subscriber, @Nullable Object owner) {
    boolean inScope = owner != null && owner != ScopeState.ROOT;
    return inScope && KINDS.get(subscriber.getClass()).endsWithItem
        ? lastSignal(subscriber, owner)
        : signal(owner);
  }

  /** Notes who made an operator that shares one subscription among all its subscribers. */
  public static void assembled(Object sharing) {
    Frame frame = ThreadCell.mine().capture();
    if (frame != null) {
      setWeakOwner(sharing, frame);
    }
  }

  /**
   * Moves to the root for a shared subscription, which belongs to no one subscriber, unless the
   * current scope made the operator itself. Returns what {@link Detours#end} needs.
   */
  public static @Nullable Object connecting(Object sharing, @Nullable Object assembler) {
    ThreadCell cell = ThreadCell.mine();
    ScopeState current = Frame.scopeOf(cell.frame);
    if (current == Frame.scopeOf(frameOf(assembler))) {
      return null;
    }
    // Some of these operators are themselves the subscriber.
    KINDS.get(sharing.getClass()).setOwner(sharing, ScopeState.ROOT);
    return current == ScopeState.ROOT ? null : Detours.begin(null);
  }

  private static @Nullable Frame frameOf(@Nullable Object owner) {
    if (owner instanceof Frame frame) {
      return frame;
    }
    return owner instanceof WeakOwner weak ? weak.frame() : null;
  }

  /** A chain's operators end one after another on one thread, and so share one weak reference. */
  private static void setWeakOwner(Object owned, Frame frame) {
    ThreadCell cell = ThreadCell.mine();
    WeakOwner weak = (WeakOwner) cell.weakOwner;
    if (weak == null || !weak.refersTo(frame)) {
      weak = new WeakOwner(frame);
      cell.weakOwner = weak;
    }
    if (owned instanceof Attached operator) {
      operator.ambitAttach(weak);
    } else {
      KINDS.get(owned.getClass()).setOwner(owned, weak);
    }
  }
}
