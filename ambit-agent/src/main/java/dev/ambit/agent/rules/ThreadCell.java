package dev.ambit.agent.rules;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A thread's cell under the agent, and what else the hooks know of that thread.
 *
 * <p>{@code Thread} is loaded before any agent, so it cannot gain a field. But it has one that
 * holds a plain {@code new Object()}, used only as the lock around interruption. The cell takes
 * that object's place. Finding it is then one load from the current thread, a virtual thread needs
 * no thread-local map, and the pools that erase thread-locals between tasks cannot lose it.
 */
@InJavaBase
public final class ThreadCell extends Cell {
  private static final String LOCK_FIELD =
      Runtime.version().feature() >= 21 ? "interruptLock" : "blockerLock";

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long LOCK = findLock();

  /** The thread's scope; a weak reference to it once the thread has ended; null for the root. */
  public @Nullable Object home;

  /** Releases the thread's hold on its operation. Written before the start, then by the thread. */
  public @Nullable Runnable hold;

  /** Why the thread is not in the scope that made it, if it is not. Written before the start. */
  public @Nullable String givenToRoot;

  /**
   * Whether {@code start} has been called, for a thread made in a scope. Written under this lock.
   */
  public volatile boolean started;

  /** The innermost worker's loop that the thread is in. Only the thread writes it. */
  public @Nullable Object loop;

  /** The submission that the thread is making, which a queue need not note again. */
  public @Nullable Object offering;

  /** Whether the thread has passed its start, as far as change listeners are concerned. */
  public boolean begun;

  /** Whether the thread is a pool's worker inside its queue. Only the thread writes it. */
  public boolean taking;

  /** The token of the task that the thread has just taken, or the failure that it is dying of. */
  public @Nullable Object pending;

  /** What the hooks of reactive streams last made on this thread. Only the thread touches it. */
  public @Nullable Object weakOwner;

  /** Whether the thread has loaded a class, which makes the JVM keep it; see InlineSwitch. */
  public boolean keptByJvm;

  /** The scope whose zone and locale the running code must not see. Only the thread touches it. */
  public @Nullable ScopeState defaultsHidden;

  /** Set by the thread when it first carries a fiber; read by those that interrupt it. */
  public volatile @Nullable Object carrier;

  private static long findLock() {
    try {
      return UNSAFE.objectFieldOffset(Thread.class, LOCK_FIELD);
    } catch (InternalError absent) {
      throw new IllegalStateException(
          "its hooks on threads do not fit: java.lang.Thread has no field " + LOCK_FIELD, absent);
    }
  }

  public static ThreadCell mine() {
    Thread thread = Thread.currentThread();
    return UNSAFE.getReference(thread, LOCK) instanceof ThreadCell cell ? cell : adopt(thread);
  }

  /** Returns any thread's cell, or null if it is older than the agent and has never needed one. */
  public static @Nullable ThreadCell of(Thread thread) {
    return UNSAFE.getReference(thread, LOCK) instanceof ThreadCell cell ? cell : null;
  }

  /** Called on each thread that loads a class. */
  public static void noteTransformerCall() {
    ThreadCell cell = of(Thread.currentThread());
    if (cell != null) {
      cell.keptByJvm = true;
    }
  }

  /** Gives a cell to the calling thread, which was made before the agent started. */
  private static ThreadCell adopt(Thread thread) {
    ThreadCell cell = new ThreadCell();
    synchronized (Objects.requireNonNull(UNSAFE.getReference(thread, LOCK))) {
      UNSAFE.putReferenceRelease(thread, LOCK, cell);
    }
    return cell;
  }

  /** Makes the thread, which has not started, belong to a frame's scope and begin in that frame. */
  public void belongTo(@Nullable Frame start) {
    frame = start;
    home = start == null ? null : start.scope;
  }

  /** Stops keeping the thread's scope, if it is the given one, and returns whether it is. */
  public boolean loosenHome(ScopeState scope) {
    if (home == scope) {
      home = new WeakReference<>(scope);
    }
    return scope() == scope;
  }

  /** Gives up the thread's hold on its operation, and returns whether it had one. */
  public boolean releaseHold() {
    Runnable release = hold;
    if (release != null) {
      hold = null;
      release.run();
    }
    return release != null;
  }

  public ScopeState scope() {
    Object known = home;
    Object scope = known instanceof Reference<?> ended ? ended.get() : known;
    return scope == null ? ScopeState.ROOT : (ScopeState) scope;
  }
}
