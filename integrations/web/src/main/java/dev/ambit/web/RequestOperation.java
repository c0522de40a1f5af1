package dev.ambit.web;

import static java.util.Objects.requireNonNull;

import dev.ambit.Operation;
import dev.ambit.Scope;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request, many callbacks, one end: what an adapter for any server needs.
 *
 * <p>The adapter {@linkplain #start starts} one for each request, passes each of the server's calls
 * into the application through {@link #run}, and calls {@link #finish} at every sign that the
 * request is over. It needs neither the agent nor a servlet container.
 *
 * <p>Any thread may use any method. No method takes or returns null.
 */
public final class RequestOperation {
  final Operation operation;
  final Scope scope;

  private final Runnable letGo;
  private final AtomicBoolean finished = new AtomicBoolean();
  private final AtomicInteger running = new AtomicInteger();

  /** Counted by the watchdog, and reset by each callback. */
  private final AtomicInteger quietRounds = new AtomicInteger();

  private volatile @Nullable Runnable watch;

  /** Has the task values that the latest callback left. Null until one has returned. */
  private volatile @Nullable Consumer<Callback<?>> latest;

  private final Interrupter interrupter = new Interrupter();

  /** One of a server's calls into the application. */
  @FunctionalInterface
  public interface Callback<X extends Exception> {
    /** Makes the call. */
    void run() throws X;
  }

  /**
   * Starts the operation from the root, whatever scope the server's thread is in.
   *
   * @param letGo runs once, before the operation is closed, to let go of the server's objects
   */
  RequestOperation(String name, Runnable letGo) {
    this.letGo = letGo;
    Scope root = Scope.getRootScope();
    operation =
        Scope.getCurrent() == root ? Operation.start(name) : root.call(() -> Operation.start(name));
    scope = operation.scope();
  }

  /**
   * Starts a request's operation from the root, whatever scope the server's thread is in. It is not
   * entered.
   *
   * @param name what warnings and diagnostics call the operation, so it should hold no secrets
   */
  public static RequestOperation start(String name) {
    return new RequestOperation(name, () -> {});
  }

  /**
   * Returns a name for an HTTP request's operation, such as {@code GET /cart}. Path parameters are
   * left out, since they can hold a session's id.
   *
   * @param path without the query
   */
  public static String nameOf(String method, String path) {
    String shown = path.indexOf(';') < 0 ? path : path.replaceAll(";[^/]*", "");
    return method.concat(" ").concat(shown);
  }

  /**
   * Returns how long a call to another server may take: the {@linkplain Operation#remaining() time
   * left} to the current operation, of whatever kind. Empty if it has no deadline, if there is no
   * operation, and in {@linkplain Operation#runShielded shielded} work.
   */
  public static Optional<Duration> timeForOutgoingCall() {
    return Operation.getCurrent()
        .flatMap(Operation::remaining)
        .filter(left -> !Interrupter.isShielded());
  }

  /** Returns the operation. To close it, call {@link #finish}. */
  public Operation operation() {
    return operation;
  }

  /**
   * Runs a callback in the request's scope, on the calling thread. It starts with the task values
   * of the last callback to have returned or thrown, and the operation does not end while it runs.
   * If the scope is already current, this is an ordinary call. Whatever the callback throws passes
   * through unwrapped.
   */
  public <X extends Exception> void run(Callback<X> callback) throws X {
    call(requireNonNull(callback, "callback"));
  }

  /**
   * As {@link #run}, for a callback that may block and that {@link #abandon} may interrupt. The
   * interrupt is taken back when it returns. Such callbacks must run one at a time.
   */
  public <X extends Exception> void runInterruptibly(Callback<X> callback) throws X {
    requireNonNull(callback, "callback");
    call(() -> interrupter.around(callback));
  }

  /**
   * Says that nobody is left to answer. {@linkplain Operation#abort() Aborts} the operation, and
   * interrupts a callback that is in {@link #runInterruptibly}, since it may be waiting for a task
   * that will now never run. Does nothing after {@link #finish}, which must still be called.
   */
  public void abandon() {
    if (!isFinished()) {
      operation.abort();
      interrupter.interrupt();
    }
  }

  /** As {@link #run}, for a caller that cannot declare what the callback throws. */
  void call(Callback<?> callback) {
    boolean nested = Scope.getCurrent() == scope;
    Consumer<Callback<?>> previous = latest;
    begin();
    try {
      if (nested) {
        scope.run(() -> runUnchecked(callback));
      } else if (previous == null) {
        scope.run(() -> runAndKeepValues(callback));
      } else {
        previous.accept(callback);
      }
    } finally {
      running.decrementAndGet();
    }
  }

  private void runAndKeepValues(Callback<?> callback) {
    try {
      runUnchecked(callback);
    } finally {
      latest = scope.bindConsumer(this::runAndKeepValues);
    }
  }

  /** Returns a caller whose first callback starts with the task values of this moment. */
  Caller caller() {
    return new Caller();
  }

  /** Runs the callbacks of one listener, each with the task values that the one before left. */
  final class Caller {
    private volatile Consumer<Callback<?>> next = scope.bindConsumer(this::step);

    void call(Callback<?> callback) {
      begin();
      try {
        next.accept(callback);
      } finally {
        running.decrementAndGet();
      }
    }

    private void step(Callback<?> callback) {
      try {
        runUnchecked(callback);
      } finally {
        next = scope.bindConsumer(this::step);
      }
    }
  }

  /**
   * Gives a task to an executor of the server's that runs all it accepts. The task holds the
   * operation meanwhile, as the request may be over before its turn.
   */
  void submit(Runnable task, Executor executor) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    Runnable bound = scope.bind(task);
    try {
      operation.holdUntil(done);
    } catch (IllegalStateException ended) {
      // The server decides what becomes of a task that comes too late.
    }
    try {
      executor.execute(
          () -> {
            try {
              bound.run();
            } finally {
              done.complete(true);
            }
          });
    } catch (Throwable refused) {
      done.complete(false);
      throw refused;
    }
  }

  private void begin() {
    running.incrementAndGet();
    quietRounds.lazySet(0);
  }

  @SuppressWarnings("unchecked") // Erased, so that the server sees the application's own exception.
  private static void runUnchecked(Callback<?> callback) {
    ((Callback<RuntimeException>) callback).run();
  }

  /** Whether no callback has run for a few seconds. Only for the test given to finishWhen. */
  boolean hasLongBeenQuiet() {
    return quietRounds.get() > Watchdog.ROUNDS_OF_PATIENCE;
  }

  /**
   * Finishes once a test holds twice running, for a server that can drop a request without a sign.
   * One of Ambit's threads runs the test four times a second, between callbacks, so it must be
   * quick and must not throw. Only the first call counts, and calls must not race with each other.
   */
  public void finishWhen(BooleanSupplier dropped) {
    requireNonNull(dropped, "dropped");
    if (watch != null) {
      return;
    }
    ClassLoader application = Thread.currentThread().getContextClassLoader();
    AtomicBoolean heldBefore = new AtomicBoolean();
    Runnable check =
        () -> {
          if (running.get() == 0) {
            quietRounds.incrementAndGet();
            // The server may be just about to call, having seen what the test saw.
            boolean now = dropped.getAsBoolean();
            if (heldBefore.getAndSet(now) && now) {
              Thread.currentThread().setContextClassLoader(application);
              finish();
            }
          }
        };
    watch = check;
    Watchdog.add(check);
    if (isFinished()) {
      Watchdog.remove(check);
    }
  }

  boolean isFinished() {
    return finished.get();
  }

  /**
   * Says that the request is over, and {@linkplain Operation#close() closes} the operation. Running
   * callbacks and background work hold it until they are done. A second call does nothing.
   */
  public void finish() {
    if (finished.compareAndSet(false, true)) {
      try {
        Runnable check = watch;
        if (check != null) {
          Watchdog.remove(check);
        }
        letGo.run();
      } finally {
        operation.close();
      }
    }
  }
}
