package dev.ambit;

import static java.util.Objects.requireNonNull;

import dev.ambit.engine.Host;
import dev.ambit.engine.frames.Bound;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.operations.Meter;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.operations.Shield;
import dev.ambit.engine.operations.Tally;
import dev.ambit.engine.variables.Slot;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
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

  static @Nullable Operation of(Scope scope) {
    OperationState operation = ((ScopeState) scope.state).operation();
    return operation == null ? null : ofState(operation);
  }

  /**
   * Starts an operation in a new scope, without entering it. The scope inherits as {@link
   * Scope#Scope()} does. Inside another operation, this one has services and an end of its own, and
   * is cancelled with any operation around it that has not ended, unless it is started {@linkplain
   * #runShielded shielded}. It starts with the outer one's tags. To make the outer one wait for it,
   * call {@code outer.holdUntil(inner.whenEnded())}.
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
   * long tasks should poll {@link #isCancelled()}; and queued tasks still run. To stop those, use
   * {@link #abort()}. It does not close the operation. A second call, or one after the end, does
   * nothing.
   */
  public void cancel() {
    ((OperationState) state).cancel();
  }

  /**
   * Gives the operation a deadline, at which one of Ambit's threads {@linkplain #cancel() cancels}
   * it. To stop its work too, add {@code onCancel(operation::abort)}. A deadline can only be
   * brought forward, and is removed at the end. Takes time logarithmic in the number of deadlines.
   *
   * @param delay the time from now; if it is not positive, the calling thread cancels at once
   */
  public void cancelAfter(Duration delay) {
    ((OperationState) state).cancelAfter(TimeUnit.NANOSECONDS.convert(delay));
  }

  /**
   * Returns the time until the earliest deadline of this operation and those around it that have
   * not ended; zero once that has passed. Empty if there is none, and after the end.
   */
  public Optional<Duration> remaining() {
    long nanos = ((OperationState) state).nanosLeft();
    return nanos == Long.MAX_VALUE ? Optional.empty() : Optional.of(Duration.ofNanos(nanos));
  }

  /**
   * Lets a long task stop between its steps.
   *
   * @throws CancellationException if the operation is cancelled, or its deadline has passed
   */
  public void throwIfCancelled() {
    ((OperationState) state).throwIfCancelled();
  }

  /**
   * {@linkplain #cancel() Cancels} the operation, and also stops its work and that of the
   * operations inside it. It does not close the operation or wait, and services still close once at
   * the end. A second call, or one after the end, does nothing.
   *
   * <ul>
   *   <li>Its tasks and timers that have not begun, and those that it submits later, do not run.
   *       Their futures are cancelled, for everyone who shares them: in a JDK pool's queue of up to
   *       a thousand tasks by this call, and otherwise soon or when their turn comes.
   *   <li>Its tasks that are running in a {@code ThreadPoolExecutor} or a {@code ForkJoinPool} are
   *       interrupted. The interrupt is taken back when the thread turns to other work.
   *   <li>{@linkplain #runShielded Shielded} work, event loops, worker loops, the caller of {@link
   *       #run}, and stages that handle failure, such as {@code whenComplete}, are left alone.
   * </ul>
   *
   * <p>Without the agent this stops only the tasks that wait in a {@link Scope#propagating}
   * executor. It looks at every pool's threads, and runs the cancelled futures' dependent stages.
   */
  public void abort() {
    ((OperationState) state).abort();
  }

  /** Returns whether the operation, or one around it, was {@linkplain #abort() aborted}. */
  public boolean isAborted() {
    return ((OperationState) state).isAborted();
  }

  /**
   * Runs work that must finish. Neither {@link #cancel()} nor {@link #abort()} of the current
   * operation stops or interrupts the body, or any task, timer, thread or operation that it starts.
   * An interrupt that they owe the calling thread arrives when the body is done. The work stays in
   * its scope, holds its operation as usual, and still sees {@link #isCancelled()}. Outside an
   * operation this is an ordinary call.
   */
  public static void runShielded(Runnable body) {
    Shield.around(requireNonNull(body, "body")).run();
  }

  /** As {@link #runShielded}, for code with a result. What it throws passes through unwrapped. */
  public static <T extends @Nullable Object, X extends Throwable> T callShielded(
      Scope.CallableOp<T, X> body) throws X {
    requireNonNull(body, "body");
    Object shield = Shield.raise();
    try {
      return body.call();
    } finally {
      Shield.lower(shield);
    }
  }

  /** Returns whether the operation was cancelled, by any means. */
  public boolean isCancelled() {
    return ((OperationState) state).isCancelled();
  }

  /**
   * Runs an action when the operation is cancelled, or now if it already is. Actions run once, in
   * the order of registration, each {@linkplain #runShielded shielded} in the scope that registered
   * it. One that throws is logged.
   */
  public Registration onCancel(Runnable action) {
    Runnable shielded = Shield.around(requireNonNull(action, "action"));
    Runnable bound = new Bound.Task(Handoff.capture(), shielded);
    return ((OperationState) state).onCancel(bound)::run;
  }

  /**
   * Labels the operation, say with a tenant or a trace id, for {@link Diagnostics} and Flight
   * Recorder. A later value for the same key replaces this one.
   *
   * @param key not blank, and of at most 64 characters
   * @param value any text of at most 256 characters
   * @throws IllegalArgumentException if either is outside those limits
   * @throws IllegalStateException if this would be a 17th key
   */
  public void tag(String key, String value) {
    requireNonNull(key, "key");
    requireNonNull(value, "value");
    ((OperationState) state).extras().tag(key, value);
  }

  /** Returns the tags of this moment, in the order of their keys. The map cannot be changed. */
  public Map<String, String> tags() {
    return ((OperationState) state).tags();
  }

  /**
   * Returns what the operation has used while {@link Diagnostics#meterUsage()} was on, without the
   * operations inside it. Another thread's share is added when that thread leaves the operation, so
   * read the total in {@link #whenEnded()}.
   */
  public Usage usage() {
    Tally.Sum sum = Meter.read((OperationState) state);
    return new Usage(
        Duration.ofNanos(sum.cpuNanos()),
        sum.bytes(),
        sum.tasks(),
        Duration.ofNanos(sum.queuedNanos()));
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

  /**
   * What an operation has used, summed over its threads. The JVM keeps no counters for a virtual
   * thread, so work there adds to the tasks and the queued time only.
   *
   * @param cpuTime the processor time, in user and system mode
   * @param allocatedBytes the memory that it allocated on the heap, whether or not it is still used
   * @param tasks how many of its tasks, timers and threads have begun
   * @param queuedTime how long its tasks have waited for a thread, without the delays of timers
   */
  public record Usage(Duration cpuTime, long allocatedBytes, long tasks, Duration queuedTime) {}
}
