package dev.ambit;

import static java.util.Objects.requireNonNull;

import dev.ambit.engine.Host;
import dev.ambit.engine.frames.Bound;
import dev.ambit.engine.frames.BoundIterator;
import dev.ambit.engine.frames.BoundSpliterator;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.ChangeListeners;
import dev.ambit.engine.frames.EnteredFrame;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.variables.Slot;
import java.util.Iterator;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The identity of a request, a job or a test: whatever unit of work the running code belongs to.
 *
 * <p>Code is always in exactly one scope, which is the {@linkplain #getRootScope() root} until it
 * {@linkplain #run runs} in another. State hangs on a scope through {@link ScopeLocal} and {@link
 * TaskLocal}. A scope has no end, and lives while it is reachable; {@link Operation} gives it one.
 *
 * <h2>Hand-offs</h2>
 *
 * With {@code -javaagent:ambit-agent.jar}, a thread belongs to the scope that constructed it, a
 * task runs in the scope that submitted it, and a future's stage or a listener runs in the scope
 * that registered it. Shared infrastructure belongs to the root, whoever caused it to start: pool
 * workers, daemon threads, loops that serve several operations, periodic tasks and static
 * initialisers. An ordinary call, of a method or a lambda, runs in its caller's scope.
 *
 * <p>Without the agent nothing follows by itself: use {@link #bind(Runnable)} or {@link
 * #propagating}.
 *
 * <h2>Threads</h2>
 *
 * Any number of threads may be in a scope at once. Entering and leaving do not synchronise them. A
 * scope is equal only to itself. Entering one and handing one off take constant time.
 */
public final class Scope {
  static {
    Host.link(Host.LINKAGE);
  }

  private static final Scope ROOT = new Scope(ScopeState.ROOT);

  /** This copy of the core's view of each scope that another copy made. */
  private static final Object FOREIGN = new Slot(() -> new Scope(ScopeState.current()));

  /** A {@code ScopeState}; the engine's package comment says why it is not declared as one. */
  final Object state;

  /**
   * Creates a scope, without entering it. It starts with the calling code's {@linkplain
   * ScopeLocal#inheritable() inheritable} values and task values, and is part of the calling code's
   * operation, if there is one. It does not otherwise refer to the scope that it was created in.
   */
  public Scope() {
    this.state = ScopeState.create(this);
  }

  private Scope(Object state) {
    this.state = state;
  }

  static Scope ofState(Object state) {
    if (((ScopeState) state).facade instanceof Scope own) {
      return own;
    }
    return state == ROOT.state
        ? ROOT
        : (Scope) requireNonNull(((Slot) FOREIGN).get((ScopeState) state));
  }

  /** Returns the scope that the calling code is in. */
  public static Scope getCurrent() {
    return ofState(ScopeState.current());
  }

  /** Returns the scope of code that is part of no operation. It is always the same object. */
  public static Scope getRootScope() {
    return ROOT;
  }

  /**
   * Returns the scope that a thread belongs to, whichever it is visiting at the moment. That is the
   * root for shared infrastructure, and for every thread without the agent. A thread that has
   * finished still reports its scope but no longer keeps it alive, and reports the root once it has
   * been collected.
   */
  public static Scope of(Thread thread) {
    return ofState(Host.INSTANCE.scopeOf(requireNonNull(thread, "thread")));
  }

  /** Returns whether the agent is active, so that scopes follow unmodified code. */
  public static boolean isAgentActive() {
    return Host.AGENT;
  }

  /**
   * Runs code in this scope, on the calling thread. The caller is back in its own scope, with its
   * own task values, when the body returns or throws. If this scope is already current, this is an
   * ordinary call. This scope's operation, if any, does not end while the body runs.
   */
  public void run(Runnable body) {
    requireNonNull(body, "body");
    Object visit = Handoff.visit((ScopeState) state);
    try {
      body.run();
    } finally {
      Handoff.endVisit(visit);
    }
  }

  /** As {@link #run}, for code with a result. Whatever it throws passes through unwrapped. */
  public <T extends @Nullable Object, X extends Throwable> T call(CallableOp<T, X> body) throws X {
    requireNonNull(body, "body");
    Object visit = Handoff.visit((ScopeState) state);
    try {
      return body.call();
    } finally {
      Handoff.endVisit(visit);
    }
  }

  /**
   * Makes this scope current until the result is closed. This is for frameworks whose "before" and
   * "after" are separate callbacks; prefer {@link #run}, which cannot be left open. An entry does
   * not hold the scope's operation.
   */
  public Entry enter() {
    Entry entry = new Entry();
    entry.outer = EnteredFrame.open((ScopeState) state, entry);
    return entry;
  }

  /**
   * Returns a task that runs the given one in this scope, wherever and however often it is run.
   * Each run starts with the caller's present task values if this scope is current, and otherwise
   * with this scope's starting values. Binding a bound task again replaces its scope.
   */
  public Runnable bind(Runnable task) {
    return new Bound.Task(frame(), unbound(task));
  }

  /** As {@link #bind(Runnable)}, for a callable. */
  public <T extends @Nullable Object> Callable<T> bindCallable(Callable<T> task) {
    return new Bound.Call<>(frame(), unbound(task));
  }

  /** As {@link #bind(Runnable)}, for a supplier. */
  public <T extends @Nullable Object> Supplier<T> bindSupplier(Supplier<T> supplier) {
    return new Bound.Supply<>(frame(), unbound(supplier));
  }

  /** As {@link #bind(Runnable)}, for a function. */
  public <T extends @Nullable Object, R extends @Nullable Object> Function<T, R> bindFunction(
      Function<T, R> function) {
    return new Bound.Apply<>(frame(), unbound(function));
  }

  /** As {@link #bind(Runnable)}, for a consumer. */
  public <T extends @Nullable Object> Consumer<T> bindConsumer(Consumer<T> consumer) {
    return new Bound.Accept<>(frame(), unbound(consumer));
  }

  /** As {@link #bind(Runnable)}, for a function of two arguments. */
  public <T extends @Nullable Object, U extends @Nullable Object, R extends @Nullable Object>
      BiFunction<T, U, R> bindBiFunction(BiFunction<T, U, R> function) {
    return new Bound.Combine<>(frame(), unbound(function));
  }

  /** As {@link #bind(Runnable)}, for a consumer of two arguments. */
  public <T extends @Nullable Object, U extends @Nullable Object> BiConsumer<T, U> bindBiConsumer(
      BiConsumer<T, U> consumer) {
    return new Bound.AcceptBoth<>(frame(), unbound(consumer));
  }

  /** As {@link #bind(Runnable)}, for a predicate. */
  public <T extends @Nullable Object> Predicate<T> bindPredicate(Predicate<T> predicate) {
    return new Bound.Test<>(frame(), unbound(predicate));
  }

  /**
   * Returns an iterator that calls the source in this scope. The consumer stays in its own. Task
   * values that the source sets last from one step to the next.
   */
  public <T extends @Nullable Object> Iterator<T> bind(Iterator<T> source) {
    return new BoundIterator<>((Frame) frame(), requireNonNull(source, "source"));
  }

  /**
   * Returns a lazy stream of the source's elements. The source's stages and close handlers run in
   * this scope; stages added to the result run in the consumer's. The source must not be used
   * again.
   */
  public <T extends @Nullable Object> Stream<T> bind(Stream<T> source) {
    return BoundSpliterator.stream((Frame) frame(), requireNonNull(source, "source"));
  }

  private @Nullable Object frame() {
    return EnteredFrame.chosen((ScopeState) state, Cell.current());
  }

  private static <F> F unbound(F function) {
    return Bound.unbound(requireNonNull(function, "the function to bind"));
  }

  /**
   * Returns an executor that runs each task in the scope that submitted it, for use without the
   * agent or with an executor that the agent does not know. Shutting either down shuts down both.
   *
   * <p>A task holds its operation until it has run, or is rejected, cancelled or returned by {@code
   * shutdownNow}. One that the underlying executor discards silently lets go when it is collected.
   * The underlying executor sees wrappers, which compare as their tasks do.
   */
  public static ExecutorService propagating(ExecutorService executor) {
    return PropagatingExecutor.around(requireNonNull(executor, "executor"));
  }

  /** As {@link #propagating(ExecutorService)}, for a plain executor. */
  public static Executor propagating(Executor executor) {
    return PropagatingExecutor.aroundPlain(requireNonNull(executor, "executor"));
  }

  /**
   * As {@link #propagating(ExecutorService)}, for a scheduler. A delayed task runs in the scope
   * that scheduled it, and holds its operation only while it runs. A periodic task runs in the
   * root, unless it is {@linkplain #bind(Runnable) bound}.
   */
  public static ScheduledExecutorService propagating(ScheduledExecutorService scheduler) {
    return PropagatingScheduler.around(requireNonNull(scheduler, "scheduler"));
  }

  /**
   * Calls a listener after each change of scope on any thread, on that thread; the start and end of
   * a thread that belongs to a scope count. To make per-thread state follow, use {@link
   * TaskLocal#adopt(ThreadLocal)} instead.
   *
   * <p>Listeners run in the order of registration and must be quick. They do not hear of changes
   * that they cause themselves, nor of those inside a static initialiser. One that throws is
   * logged, and affects neither the change nor the other listeners.
   */
  public static Registration onChange(Listener listener) {
    requireNonNull(listener, "listener");
    Runnable removal =
        ChangeListeners.add((entered, left) -> listener.changed(ofState(entered), ofState(left)));
    return removal::run;
  }

  @Override
  public String toString() {
    if (this == ROOT) {
      return "Scope[root]";
    }
    OperationState operation = ((ScopeState) state).operation();
    String id = Integer.toHexString(System.identityHashCode(state));
    return "Scope[" + id + (operation == null ? "" : " of " + operation) + "]";
  }

  /** Code that returns a result and may throw a checked exception. */
  @FunctionalInterface
  public interface CallableOp<T extends @Nullable Object, X extends Throwable> {
    /** Computes the result. */
    T call() throws X;
  }

  /** Hears of changes of scope; see {@link #onChange}. */
  @FunctionalInterface
  public interface Listener {
    /** Called when the calling thread has just moved between two different scopes. */
    void changed(Scope entered, Scope left);
  }

  /** A stay in a scope, begun by {@link #enter()}. */
  public static final class Entry implements AutoCloseable {
    private @Nullable Object outer;
    private boolean closed;

    private Entry() {}

    /**
     * Returns to the scope that was current before. Closing it again does nothing.
     *
     * @throws IllegalStateException if the caller is not the code that entered, or has entered
     *     another scope since and not left it; nothing changes, and the entry can still be closed
     */
    @Override
    public void close() {
      if (closed) {
        return;
      }
      if (!EnteredFrame.close(this, (Frame) outer)) {
        throw new IllegalStateException(
            "This Scope.Entry is not the innermost one of the calling code. Close entries on the"
                + " thread and in the task that opened them, in reverse order; or use Scope.run.");
      }
      closed = true;
      outer = null;
    }
  }
}
