package dev.ambit;

import static java.util.Objects.requireNonNull;

import dev.ambit.engine.Bound;
import dev.ambit.engine.Handoff;
import dev.ambit.engine.Host;
import dev.ambit.engine.OperationState;
import dev.ambit.engine.ScopeState;
import dev.ambit.engine.Slot;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A scope with an owner and an end, for services that must be closed.
 *
 * <h2>The end</h2>
 *
 * The end comes once, when the owner has {@linkplain #close() closed} the operation and nothing
 * holds it. It is held by the threads that it started, by its tasks that are queued or running, by
 * code inside {@link Scope#run}, and by {@link #holdUntil}. It is not held by pending stages,
 * waiting timers or suspended coroutines, which may never run, nor by an operation that is started
 * inside it. A plain scope created inside an operation is part of it.
 *
 * <p>At the end its open generators and fibers, and then its {@linkplain ScopeLocal#closing
 * closing} values, are closed newest first, each inside its scope, normally on the thread that let
 * go last. A failure to close is logged and does not stop the others. Work that runs later is still
 * in the scope and sees its other values.
 *
 * <p>An operation that is still held a minute after it was closed logs one warning that names its
 * holders, through the {@code dev.ambit} {@link System.Logger}.
 *
 * <h2>Threads</h2>
 *
 * Any thread may use any method. Everything that a holder did happens before the end.
 *
 * <p>One operation's end or cancellation may cause another's, in a chain of any length. Far down
 * such a chain, the next runs on the same thread just after the present one, and not inside it.
 */
public final class Operation implements AutoCloseable {
  static {
    Host.link(Host.LINKAGE);
  }

  /** This copy of the core's view of each operation that another copy started. */
  private static final Object FOREIGN =
      new Slot(() -> new Operation(requireNonNull(ScopeState.current().operation())));

  /** An {@code OperationState}; the engine's package comment says why it is not declared as one. */
  final Object state;

  private Operation(Object state) {
    this.state = state;
  }

  private Operation(String name, Scope scope) {
    this.state = new OperationState(name, (ScopeState) scope.state, this);
  }

  static Operation ofState(Object state) {
    return ((OperationState) state).facade instanceof Operation own
        ? own
        : (Operation) requireNonNull(((Slot) FOREIGN).get(((OperationState) state).scope));
  }

  /**
   * Starts an operation in a new scope, without entering it. The scope inherits as {@link
   * Scope#Scope()} does. Inside another operation, this one has services and an end of its own, and
   * is cancelled with any operation around it that has not ended. To make the outer one wait for
   * it, call {@code outer.holdUntil(inner.whenEnded())}.
   *
   * @param name what warnings and diagnostics call the operation
   */
  public static Operation start(String name) {
    requireNonNull(name, "name");
    Operation operation = new Operation(name, new Scope());
    ((OperationState) operation.state).start();
    FlightRecording.started(operation);
    return operation;
  }

  /** Returns the operation that the current scope is part of, even if it has ended. */
  public static Optional<Operation> getCurrent() {
    OperationState current = ScopeState.current().operation();
    return current == null ? Optional.empty() : Optional.of(ofState(current));
  }

  /** Returns the name that the operation was started with. */
  public String name() {
    return ((OperationState) state).name;
  }

  /** Returns the scope that was created for this operation. */
  public Scope scope() {
    return Scope.ofState(((OperationState) state).scope);
  }

  /** Runs code in this operation's scope, as {@link Scope#run} does. It does not close it. */
  public void run(Runnable body) {
    scope().run(body);
  }

  /** As {@link #run}, for code with a result. Whatever it throws passes through unwrapped. */
  public <T extends @Nullable Object, X extends Throwable> T call(Scope.CallableOp<T, X> body)
      throws X {
    return scope().call(body);
  }

  /**
   * Keeps the operation from ending until a stage completes, normally or not.
   *
   * @throws IllegalStateException if the operation has ended
   */
  public void holdUntil(CompletionStage<?> work) {
    ((OperationState) state).holdUntil(requireNonNull(work, "work"));
  }

  /**
   * Returns whether anything but its owner holds the operation at this moment. An owner can ask
   * before it closes, to learn whether work will outlive it. The caller's own {@link Scope#run}
   * counts as a holder.
   */
  public boolean isHeld() {
    return ((OperationState) state).isHeld();
  }

  /**
   * Closes a resource at the end, in its turn among the {@linkplain ScopeLocal#closing closing}
   * values. It is closed inside the current scope if that is part of this operation, and otherwise
   * inside {@link #scope()}. This is for containers, which make services of their own.
   *
   * @return what withdraws the resource, without closing it
   * @throws IllegalStateException if the operation has ended; the resource is closed first
   */
  public Registration closeAtEnd(AutoCloseable resource) {
    requireNonNull(resource, "resource");
    OperationState operation = (OperationState) state;
    ScopeState current = ScopeState.current();
    ScopeState owner = current.operation() == operation ? current : operation.scope;
    return operation.closeAtEnd(resource, owner)::run;
  }

  /**
   * Asks the operation's work to stop. Sets the flag, runs the {@link #onCancel} actions on the
   * calling thread, interrupts the threads that the operation started or starts later, and then
   * cancels the operations inside it. It never interrupts a pool's or an event loop's thread, so
   * long tasks should poll {@link #isCancelled()}. It does not close the operation. A second call,
   * or one after the end, does nothing.
   */
  public void cancel() {
    ((OperationState) state).cancel();
  }

  /** Returns whether the operation was cancelled. */
  public boolean isCancelled() {
    return ((OperationState) state).isCancelled();
  }

  /**
   * Runs an action when the operation is cancelled, or now if it already is. Actions run once, in
   * the order of registration, each in the scope that registered it. One that throws is logged.
   */
  public Registration onCancel(Runnable action) {
    Runnable bound = new Bound.Task(Handoff.capture(), requireNonNull(action, "action"));
    return ((OperationState) state).onCancel(bound)::run;
  }

  /**
   * Says that the owner is done. If nothing holds the operation it ends now, on this thread;
   * otherwise this returns without waiting. A second call does nothing.
   */
  @Override
  public void close() {
    ((OperationState) state).close();
  }

  /**
   * Closes the operation, and bounds the wait for its end. If it is still held after the limit, a
   * warning names the holders, it is cancelled, and it ends although they may still be using its
   * services. Does not wait.
   *
   * @throws IllegalArgumentException if the limit is negative
   */
  public void closeWithin(Duration limit) {
    if (limit.isNegative()) {
      throw new IllegalArgumentException("The limit must be zero or more, but is " + limit);
    }
    close();
    if (!((OperationState) state).hasEnded()) {
      Future<?> timer = ((OperationState) state).forceEndAfter(TimeUnit.NANOSECONDS.convert(limit));
      whenEnded().thenRun(() -> timer.cancel(false));
    }
  }

  /**
   * Returns a stage that completes normally once the end has closed everything.
   *
   * <p>Asking keeps nothing, because callers share the stage and its {@code toCompletableFuture()}.
   * That future ignores {@code complete} and {@code cancel}; its {@code copy}, {@code orTimeout}
   * and {@code completeOnTimeout} return a future of the caller's own.
   */
  public CompletionStage<@Nullable Void> whenEnded() {
    return ((OperationState) state).whenEnded(EndFuture::following);
  }

  @Override
  public String toString() {
    return state.toString();
  }
}
