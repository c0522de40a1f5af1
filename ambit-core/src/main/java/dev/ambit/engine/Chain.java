package dev.ambit.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A thread-safe list from which a member leaves in constant time. It runs no foreign code. */
public final class Chain<T> {
  /** Guarded by this, as are the links. */
  private @Nullable Link<T> newest;

  private boolean sealed;

  /** A member's place. Running it removes the member, if it is still there. */
  public static final class Link<T> implements Runnable {
    private final Chain<T> chain;
    private @Nullable T member;
    private @Nullable Link<T> older;
    private @Nullable Link<T> newer;

    private Link(Chain<T> chain, T member) {
      this.chain = chain;
      this.member = member;
    }

    @Override
    public void run() {
      chain.remove(this);
    }
  }

  public Chain() {}

  /** Adds a member, or returns null if the chain has been drained. */
  public synchronized @Nullable Link<T> add(T member) {
    if (sealed) {
      return null;
    }
    Link<T> link = new Link<>(this, member);
    link.older = newest;
    if (newest != null) {
      newest.newer = link;
    }
    newest = link;
    return link;
  }

  /** Removes and returns the newest member. Once there is none, no more can be added. */
  synchronized @Nullable T drainNewest() {
    if (newest == null) {
      sealed = true;
      return null;
    }
    return remove(newest);
  }

  /** Returns the members, newest first. */
  public synchronized List<T> snapshot() {
    List<T> members = new ArrayList<>();
    for (Link<T> link = newest; link != null; link = link.older) {
      if (link.member != null) {
        members.add(link.member);
      }
    }
    return members;
  }

  private synchronized @Nullable T remove(Link<T> link) {
    T member = link.member;
    if (member != null) {
      if (link.older != null) {
        link.older.newer = link.newer;
      }
      if (link.newer != null) {
        link.newer.older = link.older;
      } else {
        newest = link.older;
      }
      link.member = null;
      link.older = null;
      link.newer = null;
    }
    return member;
  }
}
