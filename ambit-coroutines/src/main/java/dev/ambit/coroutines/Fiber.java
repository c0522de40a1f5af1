package dev.ambit.coroutines;

import static java.util.Objects.requireNonNull;

import dev.ambit.Scope;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A call stack that is suspended and resumed by hand, and runs in the scope that constructed it.
 * Needs Java 21.
 *
 * <pre>{@code
 * Fiber<String> fiber = new Fiber<>(() -> "Hello, " + Fiber.suspend("Your name?"));
 * Object question = fiber.start();
 * fiber.resume("Ann");
 * String greeting = fiber.getReturn();
 * }</pre>
 *
 * <p>A fiber can suspend at any depth of calls. It runs only while a caller waits in {@link
 * #start}, {@link #resume}, {@link #throwInto} or {@link #close}, and what either side did happens
 * before the other goes on. What its body throws ends it, and is thrown to that caller: as it is if
 * unchecked, and otherwise as {@link CoroutineException} describes.
 *
 * <h2>Scope</h2>
 *
 * The body starts with its constructor's scope and task values, whoever starts it. A fiber holds
 * its operation only while it runs, and is closed at the operation's end. Under the agent, a
 * suspended fiber that nothing refers to is collected without running any more; without the agent
 * the JDK keeps it until it is closed.
 *
 * <h2>Threads</h2>
 *
 * Any thread may resume a fiber; of several that try at once, one succeeds. Each fiber has a
 * virtual thread of its own, so it has its own {@code ThreadLocal} values and interrupt status, and
 * must not take a lock that its resumer holds. If it blocks, its resumer goes on waiting, and keeps
 * any interrupt for afterwards.
 *
 * @param <R> the type of the body's result
 */
public final class Fiber<R extends @Nullable Object> extends Coroutine implements AutoCloseable {
  private static final String KIND = "fiber";

  private static final byte NEW = 0;
  private static final byte RUNNING = 1;
  private static final byte SUSPENDED = 2;
  private static final byte RETURNED = 3;
  private static final byte FAILED = 4;
  private static final byte CLOSED = 5;

  private static final VarHandle STATE;

  static {
    try {
      STATE = MethodHandles.lookup().findVarHandle(Fiber.class, "state", byte.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("state", e);
    }
  }

  /** The loop's coroutine that this fiber runs, if any. */
  final @Nullable Job<?> job;

  final FiberThread thread;

  /** Whoever changes this to RUNNING has the thread until it changes it again. */
  private volatile byte state;

  /**
   * Creates a fiber in the current scope, without starting it.
   *
   * @throws UnsupportedOperationException before Java 21
   */
  public Fiber(Callable<R> body) {
    this(body, null);
    closeAtEndWith(this);
  }

  Fiber(Callable<R> body, @Nullable Job<?> job) {
    requireVirtualThreads("Fiber");
    this.job = job;
    this.thread = new FiberThread(this, requireNonNull(body, "body"));
  }

  static void requireVirtualThreads(String feature) {
    int version = Runtime.version().feature();
    if (version < 21) {
      throw new UnsupportedOperationException(
          feature
              + " needs the virtual threads of Java 21 or later, and this is Java "
              + version
              + ". Use a newer JVM, or Generator, which works here.");
    }
  }

  /** Returns the fiber that the calling code runs in, or null. */
  public static @Nullable Fiber<?> getCurrent() {
    return FiberThread.currentFiber();
  }

  /** As {@code suspend(null)}. */
  public static @Nullable Object suspend() {
    return suspend(null);
  }

  /**
   * Suspends the current fiber, and makes the call that ran it return a value. Throws what is given
   * to {@link #throwInto}.
   *
   * @return what is given to {@link #resume(Object)}
   * @throws IllegalStateException outside a fiber; or, with the fiber still running, where the JVM
   *     cannot set a stack aside: under a static initialiser or a native method, and before Java 24
   *     inside {@code synchronized}
   */
  public static @Nullable Object suspend(@Nullable Object value) {
    FiberThread current = FiberThread.current();
    if (current == null) {
      throw new IllegalStateException("Cannot suspend outside a fiber.");
    }
    return current.suspend(value);
  }

  /**
   * Runs the body until it suspends or ends.
   *
   * @return the value that it suspended with, or null if it has returned
   * @throws IllegalStateException if the fiber has been started or closed
   */
  public @Nullable Object start() {
    return runFrom(NEW, null, false);
  }

  /** As {@code resume(null)}. */
  public @Nullable Object resume() {
    return resume(null);
  }

  /**
   * Makes the fiber's {@code suspend} return a value, and runs it until it suspends again or ends.
   *
   * @return the value that it suspended with, or null if it has returned
   * @throws IllegalStateException if the fiber is not suspended
   */
  public @Nullable Object resume(@Nullable Object value) {
    return runFrom(SUSPENDED, value, false);
  }

  /** As {@link #resume(Object)}, but makes the fiber's {@code suspend} throw. */
  public @Nullable Object throwInto(Throwable failure) {
    return runFrom(SUSPENDED, requireNonNull(failure, "failure"), true);
  }

  /**
   * Returns the body's result.
   *
   * @throws IllegalStateException if the body has not returned
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // The body returned it as an R.
  public R getReturn() {
    byte now = state;
    if (now != RETURNED) {
      throw new IllegalStateException("Cannot get the fiber's result: it " + describe(now) + ".");
    }
    return (R) thread.message;
  }

  /** Returns the scope that this fiber was constructed in, also after it has ended. */
  public Scope getScope() {
    return scope();
  }

  /** Returns whether the fiber has been started, or closed before that. */
  public boolean isStarted() {
    return state != NEW;
  }

  /** Returns whether the fiber waits to be resumed. */
  public boolean isSuspended() {
    return state == SUSPENDED;
  }

  /** Returns whether a call that runs the fiber has yet to return. */
  public boolean isRunning() {
    return state == RUNNING;
  }

  /** Returns whether the fiber has returned, thrown or been closed. */
  public boolean isTerminated() {
    return state >= RETURNED;
  }

  /**
   * Ends the fiber. If it is suspended, its {@code suspend} throws an {@code Error} that runs the
   * body's {@code finally} blocks and closes its resources; their failure is thrown here. Does
   * nothing if the fiber has ended.
   *
   * @throws IllegalStateException if the fiber is running, or suspends while it is being closed
   */
  @Override
  public void close() {
    checkNotOnLoop();
    boolean held = hold();
    Throwable failure;
    try {
      failure = unwind();
    } finally {
      if (held) {
        release();
      }
    }
    if (failure != null) {
      throw CoroutineException.unchecked(failure);
    }
  }

  /** Closes the fiber, and returns what went wrong in its clean-up. */
  @Nullable Throwable unwind() {
    while (true) {
      byte before = state;
      if (before >= RETURNED) {
        return null;
      }
      if (before == RUNNING) {
        throw new IllegalStateException("Cannot close the fiber: it is running.");
      }
      if (STATE.compareAndSet(this, before, RUNNING)) {
        Throwable failure = before == NEW ? null : CloseSignal.unwind(KIND, this::suspendsDespite);
        finish(CLOSED, null);
        return failure;
      }
    }
  }

  private boolean suspendsDespite(CloseSignal signal) throws Throwable {
    thread.message = signal;
    thread.throwing = true;
    thread.resume(false);
    if (thread.throwing) {
      throw (Throwable) requireNonNull(thread.message);
    }
    return !thread.hasEnded();
  }

  private void checkNotOnLoop() {
    if (job != null) {
      throw new IllegalStateException(
          "This fiber belongs to a Loop, which alone may run it. To wake it, complete the stage"
              + " that it awaits; to stop it, cancel the future that Loop.go returned.");
    }
  }

  private @Nullable Object runFrom(byte expected, @Nullable Object value, boolean thrown) {
    checkNotOnLoop();
    if (!hold()) {
      byte now = state;
      throw now == RETURNED || now == FAILED ? cannotRun(expected, now) : closedByEnd(KIND);
    }
    try {
      return run(expected, value, thrown, false);
    } finally {
      release();
    }
  }

  /** Starts or resumes the fiber for its loop, which holds the operation. */
  void runOnLoop(boolean again) {
    run(state == NEW ? NEW : SUSPENDED, null, false, again);
  }

  private @Nullable Object run(
      byte expected, @Nullable Object value, boolean thrown, boolean again) {
    byte before = (byte) STATE.compareAndExchange(this, expected, RUNNING);
    if (before != expected) {
      throw cannotRun(expected, before);
    }
    if (expected != NEW) {
      thread.message = value;
      thread.throwing = thrown;
    }
    try {
      thread.resume(again);
    } catch (Throwable brokenSwitch) {
      // Where it broke is unknown, so the thread must never be trusted to run again.
      state = FAILED;
      withdraw();
      throw brokenSwitch;
    }
    Object answer = thread.message;
    if (!thread.hasEnded()) {
      thread.message = null;
      STATE.setRelease(this, SUSPENDED);
      return answer;
    }
    if (thread.throwing) {
      finish(FAILED, null);
      throw CoroutineException.unchecked((Throwable) requireNonNull(answer));
    }
    finish(RETURNED, answer);
    return null;
  }

  private void finish(byte how, @Nullable Object result) {
    thread.dropBody();
    thread.message = result;
    state = how;
    withdraw();
  }

  private static IllegalStateException cannotRun(byte expected, byte actual) {
    String action = expected == NEW ? "start" : "resume";
    return new IllegalStateException(
        "Cannot " + action + " the fiber: it " + describe(actual) + ".");
  }

  private static String describe(byte state) {
    return switch (state) {
      case NEW -> "has not been started";
      case RUNNING -> "is running";
      case SUSPENDED -> "is suspended";
      case RETURNED -> "has returned";
      case FAILED -> "ended with an exception";
      default -> "was closed";
    };
  }
}
