package dev.ambit.engine.support;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A thread-safe list from which a member leaves in constant time. It runs no foreign code. */
public class Chain<T> {
  /** Guarded by this, as are the links. */
  private @Nullable Link<T> newest;

  private boolean sealed;

  /** A member's place. It does not know its chain, which keeps it to 24 bytes. */
  public static final class Link<T> {
    private @Nullable T member;
    private @Nullable Link<T> older;
    private @Nullable Link<T> newer;

    public Link() {}
  }

  public Chain() {}

  /** Adds a member, or returns null if the chain has been drained. */
  public @Nullable Link<T> add(T member) {
    Link<T> link = new Link<>();
    return addAt(link, member) ? link : null;
  }

  /** As {@link #add}, at a link that is not in use. */
  protected synchronized boolean addAt(Link<T> link, T member) {
    if (sealed) {
      return false;
    }
    link.member = member;
    link.older = newest;
    if (newest != null) {
      newest.newer = link;
    }
    newest = link;
    return true;
  }

  /** As {@link #add}, but returns the member's removal. */
  public @Nullable Runnable addRemovable(T member) {
    Link<T> link = add(member);
    return link == null ? null : () -> remove(link);
  }

  /** Removes and returns the newest member. Once there is none, no more can be added. */
  public synchronized @Nullable T drainNewest() {
    if (newest == null) {
      sealed = true;
      return null;
    }
    return remove(newest);
  }

  /** Returns whether there is no member, and if so refuses any more. */
  protected synchronized boolean sealIfEmpty() {
    sealed |= newest == null;
    return newest == null;
  }

  /** Removes every member, and refuses any more. */
  public synchronized void discardAll() {
    while (newest != null) {
      remove(newest);
    }
    sealed = true;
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

  /** Removes and returns the member at a link of this chain's, if it is still there. */
  public synchronized @Nullable T remove(Link<T> link) {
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
