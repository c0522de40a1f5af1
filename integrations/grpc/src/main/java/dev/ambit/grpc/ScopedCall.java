package dev.ambit.grpc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ambit.ScopeLocal;
import dev.ambit.web.RequestOperation;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import java.time.Duration;

/**
 * Passes one call's callbacks through its {@link RequestOperation}.
 *
 * <p>gRPC makes the callbacks one at a time, so {@code onCancel} waits behind a method that blocks.
 * The call's {@link Context} hears at once. It is cancelled with a cause if the call was, and with
 * none when the call is over, which is the only sign if an outer interceptor has thrown.
 */
final class ScopedCall<Q> extends ServerCall.Listener<Q> {
  /** The headers identify a call, whatever wraps it. */
  private static final ScopeLocal<Metadata> STARTING = new ScopeLocal<>();

  private final RequestOperation request;
  private final boolean abortsAbandoned;
  private final Context context = Context.current();
  private final Context.CancellationListener onContextCancelled = this::contextCancelled;
  private ServerCall.Listener<Q> application = new ServerCall.Listener<>() {};

  ScopedCall(String name, boolean abortsAbandoned) {
    this.request = RequestOperation.start(name);
    this.abortsAbandoned = abortsAbandoned;
  }

  static boolean isStarting(Metadata headers) {
    return STARTING.get() == headers;
  }

  <A> void start(ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    try {
      Deadline deadline = context.getDeadline();
      if (deadline != null) {
        request.operation().cancelAfter(Duration.ofNanos(deadline.timeRemaining(NANOSECONDS)));
      }
      context.addListener(onContextCancelled, Runnable::run);
      run(
          () -> {
            STARTING.set(headers);
            try {
              application = next.startCall(call, headers);
            } finally {
              STARTING.remove();
            }
          });
    } catch (Throwable failure) {
      finish();
      throw failure;
    }
  }

  private void run(Runnable callback) {
    // Entering a scope changes the context wherever that is carried as a task value.
    Context callers = Context.current();
    if (abortsAbandoned) {
      request.runInterruptibly(
          () -> {
            if (context.isCancelled()) {
              // It was queued before the cancellation, and must not wait for tasks either.
              request.abandon();
            }
            callers.run(callback);
          });
    } else {
      request.run(() -> callers.run(callback));
    }
  }

  private void contextCancelled(Context cancelled) {
    if (cancelled.cancellationCause() == null) {
      request.finish();
    } else {
      stopWork();
    }
  }

  private void stopWork() {
    if (abortsAbandoned) {
      request.abandon();
    } else {
      request.operation().cancel();
    }
  }

  @Override
  public void onMessage(Q message) {
    run(() -> application.onMessage(message));
  }

  @Override
  public void onHalfClose() {
    run(application::onHalfClose);
  }

  @Override
  public void onReady() {
    run(application::onReady);
  }

  @Override
  public void onCancel() {
    stopWork();
    runLast(application::onCancel);
  }

  @Override
  public void onComplete() {
    runLast(application::onComplete);
  }

  /** The last callback cleans up, so nothing interrupts it. */
  private void runLast(Runnable callback) {
    Context callers = Context.current();
    try {
      request.run(() -> callers.run(callback));
    } finally {
      finish();
    }
  }

  private void finish() {
    context.removeListener(onContextCancelled);
    request.finish();
  }
}
