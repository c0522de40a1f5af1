package dev.ambit.conformance.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** gRPC-Java on its usual transport, a shaded copy of Netty. */
public final class GrpcCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "calls of several operations on one channel",
        stage -> {
          Echo echo = new Echo(stage);
          return turn -> {
            echo.serving.set(turn.rootProbe(2));
            echo.start(turn).halfClose();
            turn.asOther(other -> echo.start(other).halfClose());
          };
        });
    scenarios.add(
        "calls on a direct executor",
        stage -> {
          Echo echo = new Echo(stage);
          echo.direct = true;
          return turn -> echo.start(turn).halfClose();
        });
    scenarios.add(
        "a blocking call",
        stage -> {
          Echo echo = new Echo(stage);
          return turn -> {
            echo.serving.set(turn.rootProbe());
            assertThat(ClientCalls.blockingUnaryCall(echo.call(), "text")).isEqualTo("text");
          };
        });
    scenarios.add(
        "a call that another operation cancels, or ends by closing the channel",
        stage ->
            turn -> {
              Echo echo = stage.keep(new Echo(stage));
              ClientCall<String, String> cancelled = echo.start(turn);
              echo.start(turn);
              turn.asOther(other -> cancelled.cancel("unwanted", null));
              turn.asOther(other -> echo.channel.get().shutdownNow());
            });
  }

  /** A service and a channel to it, both started on first use. */
  private static final class Echo {
    final AtomicReference<Runnable> serving = new AtomicReference<>(() -> {});
    final Supplier<ManagedChannel> channel;
    boolean direct;
    private final Stage stage;
    private final MethodDescriptor<String, String> method =
        MethodDescriptor.newBuilder(new Text(), new Text())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("echo/echo")
            .build();

    Echo(Stage stage) {
      this.stage = stage;
      channel = stage.lazy(this::connect);
    }

    private ManagedChannel connect() throws IOException {
      ServerServiceDefinition service =
          ServerServiceDefinition.builder("echo")
              .addMethod(
                  method,
                  ServerCalls.asyncUnaryCall(
                      (text, response) -> {
                        serving.get().run();
                        response.onNext(text);
                        response.onCompleted();
                      }))
              .build();
      Server server =
          NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
              .addService(service)
              .build()
              .start();
      stage.atEnd(server::shutdownNow);
      NettyChannelBuilder builder =
          NettyChannelBuilder.forAddress(server.getListenSockets().get(0)).usePlaintext();
      ManagedChannel opened = (direct ? builder.directExecutor() : builder).build();
      stage.atEnd(opened::shutdownNow);
      return opened;
    }

    ClientCall<String, String> call() {
      return stage.keep(
          channel.get().newCall(method, CallOptions.DEFAULT.withDeadlineAfter(1, DAYS)));
    }

    ClientCall<String, String> start(Turn turn) {
      Runnable probe = turn.wrap(turn.probe());
      ClientCall<String, String> call = call();
      call.start(
          new ClientCall.Listener<>() {
            @Override
            public void onClose(Status status, Metadata trailers) {
              probe.run();
            }
          },
          new Metadata());
      call.request(1);
      call.sendMessage("text");
      return call;
    }
  }

  private static final class Text implements MethodDescriptor.Marshaller<String> {
    @Override
    public InputStream stream(String text) {
      return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    @Override
    public String parse(InputStream bytes) {
      try {
        return new String(bytes.readAllBytes(), UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
