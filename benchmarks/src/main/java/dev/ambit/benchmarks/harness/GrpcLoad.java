package dev.ambit.benchmarks.harness;

import dev.ambit.benchmarks.servers.GrpcService;
import dev.ambit.benchmarks.servers.Service;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Keeps unary calls in flight on one channel. */
final class GrpcLoad implements Load {
  private final ManagedChannel channel;

  GrpcLoad(int port) {
    channel =
        NettyChannelBuilder.forAddress(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
            .usePlaintext()
            .directExecutor()
            .build();
  }

  @Override
  public long apply(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    List<Caller> callers = new ArrayList<>();
    for (int i = 0; i < IN_FLIGHT; i++) {
      callers.add(new Caller(end));
    }
    callers.forEach(Caller::call);
    return callers.stream()
        .mapToLong(
            caller -> caller.done.orTimeout(Fork.PATIENCE.toSeconds(), TimeUnit.SECONDS).join())
        .sum();
  }

  /** Makes one call after another. */
  private final class Caller implements StreamObserver<String> {
    final CompletableFuture<Long> done = new CompletableFuture<>();
    private final long end;
    private long answers;

    Caller(long end) {
      this.end = end;
    }

    void call() {
      ClientCalls.asyncUnaryCall(
          channel.newCall(GrpcService.METHOD, CallOptions.DEFAULT), "", this);
    }

    @Override
    public void onNext(String answer) {
      answers++;
      if (!answer.equals(Service.ANSWER)) {
        onError(new IOException("The server answered: " + answer));
      }
    }

    @Override
    public void onError(Throwable failure) {
      done.completeExceptionally(failure);
    }

    @Override
    public void onCompleted() {
      if (System.nanoTime() < end) {
        call();
      } else {
        done.complete(answers);
      }
    }
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
