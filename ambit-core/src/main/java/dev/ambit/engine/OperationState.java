package dev.ambit.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An operation's holds, its single end and its cancellation.
 *
 * <p>One counter decides everything. It starts at one, the owner's hold. Taking a hold adds one,
 * and has failed if the counter was negative. Whoever brings it to zero tries to swap that zero for
 * a hugely negative number, and runs the end only if the swap succeeds; if a new hold got in first,
 * that holder will try in its turn. So the end comes once, and never while a successful hold lasts.
 */
public final class OperationState {
  private static final long ENDED = Long.MIN_VALUE / 2;

  @SuppressWarnings("UnnecessaryLambda") // One shared object, and no method worth a name.
  private static final Runnable NOTHING = () -> {};

  public final String name;
  public final ScopeState scope;
  public final long startNanos = System.nanoTime();

  private final AtomicLong holds = new AtomicLong(1);
  private final AtomicBoolean closed = new AtomicBoolean();
  private final AtomicBoolean cancelled = new AtomicBoolean();
  private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
  private final Resources resources = new Resources();
  private final Chain<Runnable> cancelActions = new Chain<>();

  /** The holders that have a name: threads, nested operations, and descriptions of other work. */
  private final Chain<Object> namedHolders = new Chain<>();

  // Written once by start(), before any other thread can end the operation.
  private Runnable leaveRegistry = NOTHING;
  private Runnable leaveParent = NOTHING;

  /** When the owner closed it, if it was held then. */
  private volatile long closedNanos;

  /** Set at a close that leaves it held; cleared by the one warning. */
  private volatile boolean owesWarning;

  private OperationState(String name, ScopeState scope) {
    this.name = name;
    this.scope = scope;
  }

  /** Starts an operation in a scope that was just made and that nothing else has seen. */
  public static OperationState start(String name, ScopeState scope) {
    OperationState parent = scope.operation();
    OperationState operation = new OperationState(name, scope);
    scope.assignTo(operation);
    operation.leaveRegistry = LiveOperations.add(operation);
    if (parent != null) {
      operation.joinParent(parent);
    }
    return operation;
  }

  private void joinParent(OperationState parent) {
    Runnable release = parent.tryHoldAs(this);
    if (release != null) {
      Runnable stopListening = parent.onCancel(this::cancel);
      leaveParent =
          () -> {
            stopListening.run();
            release.run();
          };
    }
  }

  /** Holds a frame's operation and returns it, or returns null if there is none or it has ended. */
  public static @Nullable OperationState tryHold(Frame frame) {
    OperationState operation = frame.scope.operation();
    return operation != null && operation.tryHold() ? operation : null;
  }

  private boolean tryHold() {
    return holds.getAndIncrement() >= 0;
  }

  void holdOrThrow() {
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
    Runnable link = namedHolders.add(holder);
    if (holder instanceof Thread thread && isCancelled()) {
      thread.interrupt();
    }
    return new NamedHold(this, link == null ? NOTHING : link);
  }

  private record NamedHold(OperationState operation, Runnable link) implements Runnable {
    @Override
    public void run() {
      link.run();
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

  void releaseUnderLock() {
    if (countDown() && holds.compareAndSet(0, ENDED)) {
      Background.execute(this::end);
    }
  }

  /** Gives up a hold. If that returns true, the caller must call {@link #endUnlessHeld}. */
  boolean countDown() {
    return holds.decrementAndGet() == 0;
  }

  void endUnlessHeld() {
    if (holds.compareAndSet(0, ENDED)) {
      end();
    }
  }

  /** Gives up the owner's hold. Later calls do nothing. */
  public void close() {
    if (closed.compareAndSet(false, true)) {
      release();
      if (!hasEnded()) {
        closedNanos = System.nanoTime();
        owesWarning = true;
        LiveOperations.watchForLingering();
      }
    }
  }

  /** Cancels and ends the operation after a delay, unless it has ended by then. */
  public void forceEndAfter(long nanos) {
    Future<?> timer = Background.schedule(nanos, this::forceEnd);
    whenEnded().thenRun(() -> timer.cancel(false));
  }

  private void forceEnd() {
    String holders = describeHolders();
    if (holds.getAndUpdate(count -> count < 0 ? count : ENDED) >= 0) {
      Log.warn("Forcing the end of " + this + ", which is still held by " + holders, null);
      runCancellation();
      end();
    }
  }

  private void end() {
    // An interrupt meant for the work would make services fail to close.
    boolean interrupted = Thread.interrupted();
    Object saved = Handoff.enterRoot();
    try {
      resources.closeAll(this);
    } finally {
      leaveRegistry.run();
      LiveOperations.countEnd();
      while (cancelActions.drainNewest() != null) {
        // They can no longer run, so they are let go.
      }
      ended.complete(null);
      leaveParent.run();
      leaveParent = NOTHING;
      Handoff.exit(saved);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Closes a resource at the end, inside a scope, just after {@code beforeClose}. If it is too late
   * for that, closes it now and throws. Returns what withdraws it.
   */
  public Runnable closeAtEnd(AutoCloseable resource, ScopeState owner, Runnable beforeClose) {
    return resources.addService(this, resource, owner, beforeClose);
  }

  /**
   * Closes a coroutine at the end, before any other resource, and returns what withdraws it; or
   * returns null if it is too late.
   */
  public @Nullable Runnable closeCoroutineAtEnd(AutoCloseable coroutine, ScopeState owner) {
    return resources.addCoroutine(coroutine, owner);
  }

  /** Cancels the operation, unless it has ended or is already cancelled. */
  public void cancel() {
    if (tryHold()) {
      try {
        runCancellation();
      } finally {
        release();
      }
    }
  }

  private void runCancellation() {
    if (!cancelled.compareAndSet(false, true)) {
      return;
    }
    List<Runnable> actions = new ArrayList<>();
    for (Runnable action; (action = cancelActions.drainNewest()) != null; ) {
      actions.add(action);
    }
    Collections.reverse(actions);
    actions.forEach(this::runCancelAction);
    for (Object holder : namedHolders.snapshot()) {
      if (holder instanceof Thread thread) {
        runCancelAction(thread::interrupt);
      }
    }
  }

  /** Runs an action at cancellation, or now if that is past, and returns what withdraws it. */
  public Runnable onCancel(Runnable action) {
    Runnable link = cancelActions.add(action);
    if (link != null) {
      return link;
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
    return cancelled.get();
  }

  public boolean isClosed() {
    return closed.get();
  }

  /** Returns whether anything but the owner holds it. */
  public boolean isHeld() {
    return holds.get() > (isClosed() ? 0 : 1);
  }

  /** Returns whether the end has begun. */
  public boolean hasEnded() {
    return holds.get() < 0;
  }

  public CompletionStage<@Nullable Void> whenEnded() {
    return ended.minimalCompletionStage();
  }

  /** Returns the threads that the operation started and that still run, and others now in it. */
  public List<Thread> threads() {
    List<Thread> threads = Host.INSTANCE.threadsIn(this);
    for (Object holder : namedHolders.snapshot()) {
      if (holder instanceof Thread thread && !threads.contains(thread)) {
        threads.add(thread);
      }
    }
    return threads;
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
    Log.warn(
        "The "
            + this
            + " was closed "
            + patienceNanos / 1_000_000_000
            + " s ago and is still held by "
            + describeHolders()
            + ". Its services stay open until then. A thread that serves other operations too, such"
            + " as a worker loop, must be created in the root: Scope.getRootScope().run(...)."
            + " To bound the wait, use Operation.closeWithin.",
        null);
    return false;
  }

  /** Says in words what holds the operation, apart from its owner. */
  public String describeHolders() {
    List<Object> named = namedHolders.snapshot();
    List<String> parts = new ArrayList<>();
    for (Object holder : named) {
      parts.add(holder instanceof Thread thread ? describe(thread) : holder.toString());
    }
    long tasks = holds.get() - named.size() - (isClosed() ? 0 : 1);
    if (tasks > 0) {
      List<String> running = new ArrayList<>();
      for (Thread thread : Host.INSTANCE.threadsIn(this)) {
        if (!named.contains(thread)) {
          running.add(describe(thread));
        }
      }
      parts.add(
          tasks
              + " queued or running task(s)"
              + (running.isEmpty() ? "" : " (on " + String.join(", ", running) + ")"));
    }
    return parts.isEmpty() ? "nothing" : String.join(", ", parts);
  }

  private static String describe(Thread thread) {
    return "thread " + Log.quote(thread.getName().isEmpty() ? thread.toString() : thread.getName());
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
