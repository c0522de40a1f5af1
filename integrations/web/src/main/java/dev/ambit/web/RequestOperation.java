package dev.ambit.web;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.Scope.CallableOp;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request, many callbacks, one end: what any server's adapter needs, with no server's types.
 *
 * <p>The adapter passes each of the server's calls into the application through {@link #call} or a
 * {@link Caller}, and calls {@link #finish} at every sign that the request is over; the first
 * counts. A callback that is running then holds the operation until it returns. For a server that
 * can drop a request without any sign, {@link #finishWhen} has the {@link Watchdog} ask.
 */
final class RequestOperation {
  final Operation operation;
  final Scope scope;

  private final Runnable letGo;
  private final AtomicBoolean finished = new AtomicBoolean();
  private final AtomicInteger running = new AtomicInteger();

  /** Counted by the watchdog, and reset by each callback. */
  private final AtomicInteger quietRounds = new AtomicInteger();

  private volatile @Nullable Runnable watch;

  interface Callback<X extends Exception> {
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

  /** Runs a callback in the scope. Whatever it throws, declared or not, passes through as it is. */
  void call(Callback<?> callback) {
    begin();
    try {
      CallableOp<Boolean, RuntimeException> body =
          () -> {
            runUnchecked(callback);
            return true;
          };
      scope.call(body);
    } finally {
      running.decrementAndGet();
    }
  }

  /** Returns a caller whose callbacks start with the task values of this moment. */
  Caller caller() {
    return new Caller();
  }

  /** Runs the callbacks of one listener, as {@link #call} does. */
  final class Caller {
    private final Consumer<Callback<?>> inScope =
        scope.bindConsumer(RequestOperation::runUnchecked);

    void call(Callback<?> callback) {
      begin();
      try {
        inScope.accept(callback);
      } finally {
        running.decrementAndGet();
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
   * Finishes once a test holds twice. Another thread runs it now and then, between callbacks. Only
   * the first call counts, and calls must not race with each other.
   */
  void finishWhen(BooleanSupplier dropped) {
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

  /** Closes the operation, unless that was done before. */
  void finish() {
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
