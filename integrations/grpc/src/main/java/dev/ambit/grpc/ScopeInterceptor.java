package dev.ambit.grpc;

import dev.ambit.Operation;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;

/**
 * Runs each call of a gRPC server, unary or streaming, in an {@link Operation} of its own.
 *
 * <p>The operation is started from the root and named after the method, such as {@code
 * shop.Orders/Get}. Its scope is current in the interceptors inside this one, in the service's
 * method and in each of the call's callbacks, and task values that one of those sets are there in
 * the next. None of that needs the agent. Add this interceptor last, so that it runs first.
 *
 * <p>The call's deadline becomes the operation's. The operation is {@linkplain Operation#cancel()
 * cancelled} as soon as the call is, even while the service's method blocks. It is closed after the
 * call's last callback, and background work then holds it until it is done.
 *
 * <p>An instance is immutable, and any number of servers may share it. Meeting it twice in one call
 * does no harm; the outer one decides.
 */
public final class ScopeInterceptor implements ServerInterceptor {
  private final boolean abortsAbandoned;

  private ScopeInterceptor(boolean abortsAbandoned) {
    this.abortsAbandoned = abortsAbandoned;
  }

  /** Returns an interceptor that leaves a cancelled call's tasks to run. */
  public static ScopeInterceptor create() {
    return new ScopeInterceptor(false);
  }

  /**
   * Returns an interceptor that {@linkplain Operation#abort() aborts} the operation when its call
   * times out, is cancelled or loses its connection. It also interrupts the service's method. A
   * call that was answered in time, even with an error, is never aborted.
   */
  public static ScopeInterceptor abortingAbandoned() {
    return new ScopeInterceptor(true);
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    if (ScopedCall.isStarting(headers)) {
      return next.startCall(call, headers);
    }
    ScopedCall<Q> scoped =
        new ScopedCall<>(call.getMethodDescriptor().getFullMethodName(), abortsAbandoned);
    scoped.start(call, headers, next);
    return scoped;
  }
}
