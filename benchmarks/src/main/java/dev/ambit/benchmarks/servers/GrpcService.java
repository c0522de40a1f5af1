package dev.ambit.benchmarks.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.grpc.ScopeInterceptor;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** The service as one unary gRPC method. */
public final class GrpcService {
  /** Takes and returns text. */
  public static final MethodDescriptor<String, String> METHOD =
      MethodDescriptor.newBuilder(new Text(), new Text())
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("Service/Hello")
          .build();

  private GrpcService() {}

  public static void main(String[] arguments) throws Exception {
    NettyServerBuilder builder =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(
                ServerServiceDefinition.builder("Service")
                    .addMethod(METHOD, ServerCalls.asyncUnaryCall(GrpcService::answer))
                    .build());
    if (Service.WITH_AMBIT) {
      builder.intercept(ScopeInterceptor.create());
    }
    Service.serve(builder.build().start().getPort());
  }

  private static void answer(String request, StreamObserver<String> response) {
    var unused =
        Service.answerLater()
            .thenAccept(
                text -> {
                  response.onNext(text);
                  response.onCompleted();
                });
  }

  private static final class Text implements MethodDescriptor.Marshaller<String> {
    @Override
    public InputStream stream(String text) {
      return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    @Override
    public String parse(InputStream stream) {
      try {
        return new String(stream.readNBytes(stream.available()), UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
