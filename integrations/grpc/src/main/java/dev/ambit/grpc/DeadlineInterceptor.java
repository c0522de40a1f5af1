package dev.ambit.grpc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ambit.Operation;
import dev.ambit.web.RequestOperation;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.Deadline;
import io.grpc.MethodDescriptor;

/**
 * Gives each outgoing call the {@linkplain Operation#remaining() deadline} of the operation that
 * makes it, unless the call has an earlier one. The operation may be of any kind, such as a servlet
 * request or a job. A call that is made outside an operation, or {@linkplain Operation#runShielded
 * shielded}, is left as it is.
 *
 * <p>An instance has no state, and any number of channels may share it.
 */
public final class DeadlineInterceptor implements ClientInterceptor {
  /** Creates the interceptor. */
  public DeadlineInterceptor() {}

  @Override
  public <Q, A> ClientCall<Q, A> interceptCall(
      MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
    return next.newCall(
        method,
        RequestOperation.timeForOutgoingCall()
            .map(left -> withEarlier(options, Deadline.after(left.toNanos(), NANOSECONDS)))
            .orElse(options));
  }

  /** Compares by time left, because deadlines of different tickers refuse to be compared. */
  private static CallOptions withEarlier(CallOptions options, Deadline operations) {
    Deadline own = options.getDeadline();
    return own != null && own.timeRemaining(NANOSECONDS) <= operations.timeRemaining(NANOSECONDS)
        ? options
        : options.withDeadline(operations);
  }
}
