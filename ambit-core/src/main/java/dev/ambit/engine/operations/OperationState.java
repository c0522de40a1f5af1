package dev.ambit.engine.operations;

import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.support.Background;
import dev.ambit.engine.support.Chain;
import dev.ambit.engine.support.Fields;
import dev.ambit.engine.support.Log;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An operation's holds, its single end and its cancellation.
 *
 * <p>One counter decides everything. It starts at one, the owner's hold. Taking a hold adds one,
 * and has failed if the counter was negative. Whoever brings it to zero tries to swap that zero for
 * a hugely negative number, and runs the end only if the swap succeeds; if a new hold got in first,
 * that holder will try in its turn. So the end comes once, and never while a successful hold lasts.
 *
 * <p>An end that has ties runs users' code, which may end other operations, so it is a step of a
 * {@link Cascade}. So is a cancellation, which finds the operations inside through {@link Nesting}.
 */
public final class OperationState {
  private static final long ENDED = Long.MIN_VALUE / 2;
  private static final VarHandle HOLDS = handle("holds", long.class);
  private static final VarHandle CLOSED = handle("closed", boolean.class);
  private static final VarHandle CANCELLED = handle("cancelled", boolean.class);
  private static final VarHandle TIES = handle("ties", Ties.class);
  private static final VarHandle NESTING = handle("nesting", Nesting.class);
  private static final VarHandle EXTRAS = handle("extras", Extras.class);

  /** About 146 years: the longest delay that arithmetic on {@code nanoTime} is safe for. */
  private static final long LONGEST_NANOS = Long.MAX_VALUE / 2;

  @SuppressWarnings("UnnecessaryLambda") // One shared object, and no method worth a name.
  private static final Runnable NOTHING = () -> {};

  public final String name;
  public final ScopeState scope;
  public final long startNanos = System.nanoTime();

  /** The {@code Operation} that made this one; other copies of the core keep theirs in a slot. */
  public final Object facade;

  // Any thread changes these, through their handles.
  private volatile long holds = 1;
  private volatile boolean closed;
  private volatile boolean cancelled;
  private volatile @Nullable Ties ties;
  private volatile @Nullable Extras extras;

  /** Only ever set, by any thread. */
  private volatile boolean aborted;

  /** Null unless it was started inside a live operation, or one was started inside it. */
  private volatile @Nullable Nesting nesting;

  // Written once by start(), before any other thread can end the operation.
  private Runnable leaveRegistry = NOTHING;

  /** When the owner closed it, if it was held then. */
  private volatile long closedNanos;

  /** Set at a close that leaves it held; cleared by the one warning. */
  private volatile boolean owesWarning;

  /** Takes a scope that was just made and that nothing else has seen. Call {@link #start} next. */
  public OperationState(String name, ScopeState scope, Object facade) {
    this.name = name;
    this.scope = scope;
    this.facade = facade;
  }

  private static VarHandle handle(String field, Class<?> type) {
    return Fields.handle(MethodHandles.lookup(), OperationState.class, field, type);
  }

  /** Lets other code find the operation, once its facade is complete. */
  public void start() {
    OperationState outer = scope.operation();
    boolean shielded = outer != null && Shield.covers(scope);
    scope.assignTo(this);
    leaveRegistry = LiveOperations.add(this);
    if (outer != null && !outer.tags().isEmpty()) {
      extras().inheritTags(outer.tags());
    }
    Nesting around = outer == null || shielded ? null : outer.nesting();
    if (around != null) {
      nesting = around.add(this);
    }
  }

  private Ties ties() {
    Ties known = ties;
    return known != null ? known : tiesOr(new Ties());
  }

  private Ties tiesOr(Ties ifNone) {
    Ties earlier = (Ties) TIES.compareAndExchange(this, (Ties) null, ifNone);
    return earlier == null ? ifNone : earlier;
  }

  /** Returns the parts that few operations have, which it makes on the first call. */
  public Extras extras() {
    Extras known = extras;
    if (known != null) {
      return known;
    }
    Extras made = new Extras();
    Extras earlier = (Extras) EXTRAS.compareAndExchange(this, (Extras) null, made);
    return earlier == null ? made : earlier;
  }

  @Nullable Extras extrasIfAny() {
    return extras;
  }

  public Map<String, String> tags() {
    Extras known = extras;
    return known == null ? Map.of() : known.tags();
  }

  List<Object> namedHolders() {
    Ties known = ties;
    return known == null ? List.of() : known.namedHolders.snapshot();
  }

  /** Returns where an operation that starts inside this one goes; null if it is too late. */
  private @Nullable Nesting nesting() {
    // The hold keeps the end from missing it.
    if (nesting == null && tryHold()) {
      try {
        NESTING.compareAndSet(this, (Nesting) null, new Nesting(this));
      } finally {
        release();
      }
    }
    return nesting;
  }

  /** Holds a frame's operation and returns it, or returns null if there is none or it has ended. */
  public static @Nullable OperationState tryHold(Frame frame) {
    OperationState operation = frame.scope.operation();
    return operation != null && operation.tryHold() ? operation : null;
  }

  private boolean tryHold() {
    return (long) HOLDS.getAndAdd(this, 1L) >= 0;
  }

  public void holdOrThrow() {
    if (!tryHold()) {
      throw endedError();
    }
  }

  /**
   * Takes a hold that the lingering warning names, and returns its release, to be run once; or
   * returns null after the end. A holder that is a thread is interrupted by cancellation.
   */
  public @Nullable Runnable tryHoldAs(Object holder) {
    if (!tryHold()) {
      return null;
    }
    Chain.Link<Object> link = ties().namedHolders.add(holder);
    if (holder instanceof Thread thread && isCancelled()) {
      thread.interrupt();
    }
    return new NamedHold(this, link);
  }

  /** As {@link #tryHoldAs}, for one of the operation's threads, which is starting in a frame. */
  public @Nullable Runnable tryHoldForThread(Thread thread, Frame frame) {
    Meter.taskBegins(frame);
    return tryHoldAs(Shield.covers(frame) ? "shielded " + Holders.nameOf(thread) : thread);
  }

  private record NamedHold(OperationState operation, Chain.@Nullable Link<Object> link)
      implements Runnable {
    @Override
    public void run() {
      if (link != null) {
        operation.ties().namedHolders.remove(link);
      }
      operation.release();
    }
  }

  /** Holds the operation until a stage completes. */
  public void holdUntil(CompletionStage<?> work) {
    Runnable release = tryHoldAs("a stage given to holdUntil");
    if (release == null) {
      throw endedError();
    }
    Object saved = Handoff.enterRoot();
    try {
      work.whenComplete((result, failure) -> release.run());
    } catch (Throwable refused) {
      release.run();
      throw refused;
    } finally {
      Handoff.exit(saved);
    }
  }

  /** Gives up a hold, and runs the end if it was the last. */
  public void release() {
    if (countDown()) {
      endUnlessHeld();
    }
  }

  public void releaseUnderLock() {
    if (countDown() && claimEnd()) {
      Background.execute(this::end);
    }
  }

  /** Gives up a hold. If that returns true, the caller must call {@link #endUnlessHeld}. */
  public boolean countDown() {
    return (long) HOLDS.getAndAdd(this, -1L) == 1;
  }

  public void endUnlessHeld() {
    if (!claimEnd()) {
      return;
    }
    if (ties == null) {
      end();
    } else {
      Cascade.follow(this::end);
    }
  }

  private boolean claimEnd() {
    return HOLDS.compareAndSet(this, 0L, ENDED);
  }

  /** Gives up the owner's hold. Later calls do nothing. */
  public void close() {
    if (CLOSED.compareAndSet(this, false, true)) {
      if (countDown() && claimEnd()) {
        endOnRequest();
      } else if (!hasEnded()) {
        closedNanos = System.nanoTime();
        owesWarning = true;
        LiveOperations.watchForLingering();
      }
    }
  }

  private void endOnRequest() {
    if (ties == null) {
      end();
    } else {
      Cascade.request(this::end);
    }
  }

  /** Cancels and ends the operation after a delay, unless the result is cancelled by then. */
  public Future<?> forceEndAfter(long nanos) {
    return Background.schedule(nanos, this::forceEnd);
  }

  private void forceEnd() {
    String holders = Holders.describeForWarning(this);
    if ((long) HOLDS.getAndSet(this, ENDED) >= 0) {
      Log.warn("Forcing the end of " + this + ", which is still held by " + holders, null);
      if (claimCancellation()) {
        runCancellation();
      }
      end();
    }
  }

  private void end() {
    Nesting place = nesting;
    if (place != null) {
      place.leave();
    }
    Extras rare = extras;
    if (rare != null) {
      rare.removeDeadline();
    }
    // An interrupt was meant for the work, and not for those who wait for the end.
    boolean interrupted = Thread.interrupted();
    Object saved = Handoff.enterRoot();
    Ties known = ties;
    try {
      if (known != null) {
        known.closeAll(this);
      }
    } finally {
      leaveRegistry.run();
      LiveOperations.countEnd();
      Ties last = known != null ? known : tiesOr(Ties.ENDED);
      if (last != Ties.ENDED) {
        if (known == null) {
          // Another thread made them just now.
          last.closeAll(this);
        }
        last.announceEnd();
      }
      Handoff.exit(saved);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Closes a resource at the end, inside a scope. If it is too late for that, closes it now and
   * throws. Returns what withdraws it.
   */
  public Runnable closeAtEnd(AutoCloseable resource, ScopeState owner) {
    Services services = services();
    Services.Service service = new Services.Service(resource, owner, null);
    services.open(this, service);
    return () -> services.withdraw(service);
  }

  public Services services() {
    return ties().services;
  }

  /** Returns the coroutines that the end closes, before any other resource. */
  public OpenCoroutines coroutines() {
    return ties().coroutines;
  }

  /** Cancels the operation and those inside it, unless it has ended or is already cancelled. */
  public void cancel() {
    if (!tryHold()) {
      return;
    }
    if (claimCancellation()) {
      Cascade.request(this::runCancellationAndRelease);
    } else {
      release();
    }
  }

  /** Cancels the operation after a delay, unless it has an earlier deadline or ends first. */
  public void cancelAfter(long nanos) {
    extras().runAfter(Math.min(Math.max(nanos, 0), LONGEST_NANOS), this::cancel);
    if (hasEnded()) {
      extras().removeDeadline();
    } else if (nanos <= 0) {
      cancel();
    }
  }

  /** Returns the time to the earliest deadline, its own or an outer one's; or the largest long. */
  public long nanosLeft() {
    Nesting place = nesting;
    return place == null ? ownNanosLeft() : place.leastNanosLeft();
  }

  long ownNanosLeft() {
    Extras known = extras;
    return known == null ? Long.MAX_VALUE : known.nanosLeft();
  }

  /** Throws if it is cancelled, or is about to be because a deadline has passed. */
  public void throwIfCancelled() {
    if (nanosLeft() == 0) {
      throw new CancellationException("The " + this + " has passed its deadline");
    }
    if (isCancelled()) {
      throw new CancellationException(
          "The " + this + " was " + (aborted ? "aborted" : "cancelled"));
    }
  }

  /** Cancels the operation and those inside it, and stops their work. */
  public void abort() {
    if (aborted || !tryHold()) {
      return;
    }
    try {
      markAborted();
      Nesting place = nesting;
      if (place != null) {
        place.markInsideAborted();
      }
      cancel();
      PoolWorkers.stopAbortedTasks();
    } finally {
      release();
    }
  }

  void markAborted() {
    aborted = true;
  }

  public boolean isAborted() {
    return aborted;
  }

  /** Cancels an operation that is being started, and so has nobody to tell. */
  void beginCancelled() {
    cancelled = true;
    ties().cancelActions.discardAll();
  }

  private boolean claimCancellation() {
    return CANCELLED.compareAndSet(this, false, true);
  }

  private void runCancellationAndRelease() {
    try {
      runCancellation();
    } finally {
      release();
    }
  }

  private void runCancellation() {
    Nesting place = nesting;
    List<OperationState> inside = place == null ? List.of() : place.claimForCancelling();
    tellOfCancellation();
    for (OperationState inner : inside) {
      inner.cancel();
    }
  }

  private void tellOfCancellation() {
    List<Runnable> actions = new ArrayList<>();
    for (Runnable action; (action = ties().cancelActions.drainNewest()) != null; ) {
      actions.add(action);
    }
    Collections.reverse(actions);
    actions.forEach(this::runCancelAction);
    for (Object holder : namedHolders()) {
      if (holder instanceof Thread thread) {
        runCancelAction(() -> extras().interrupt(thread));
      }
    }
  }

  /** Runs an action at cancellation, or now if that is past, and returns what withdraws it. */
  public Runnable onCancel(Runnable action) {
    Runnable removal = ties().cancelActions.addRemovable(action);
    if (removal != null) {
      return removal;
    }
    if (isCancelled()) {
      runCancelAction(action);
    }
    return NOTHING;
  }

  private void runCancelAction(Runnable action) {
    try {
      action.run();
    } catch (Throwable failure) {
      Log.warn("An onCancel action of " + this + " threw; the others still run", failure);
    }
  }

  public boolean isCancelled() {
    return cancelled || aborted;
  }

  public boolean isClosed() {
    return closed;
  }

  /** Returns whether anything but the owner holds it. */
  public boolean isHeld() {
    return holdsOfOthers() > 0;
  }

  long holdsOfOthers() {
    return holds - (isClosed() ? 0 : 1);
  }

  /** Returns whether the end has begun. */
  public boolean hasEnded() {
    return holds < 0;
  }

  /** Returns the stage for the end. The first caller's function makes it, from the engine's own. */
  public CompletionStage<@Nullable Void> whenEnded(
      UnaryOperator<CompletionStage<@Nullable Void>> share) {
    return ties().whenEnded(share);
  }

  /** Logs the warning if it is due, and returns whether it may still become due. */
  boolean warnIfLingering(long patienceNanos) {
    if (!owesWarning || hasEnded()) {
      return false;
    }
    if (System.nanoTime() - closedNanos < patienceNanos) {
      return true;
    }
    owesWarning = false;
    Holders.warnOfLingering(this, patienceNanos);
    return false;
  }

  IllegalStateException endedError() {
    return new IllegalStateException(
        "The "
            + this
            + " has ended and its services are closed. Keep it open for work that outlives it by"
            + " calling Operation.holdUntil(stage) before the end.");
  }

  @Override
  public String toString() {
    return "operation " + Log.quote(name);
  }
}
