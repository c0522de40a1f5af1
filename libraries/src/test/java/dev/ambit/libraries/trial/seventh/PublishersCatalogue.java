package dev.ambit.libraries.trial.seventh;

import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.GrpcTransportChannel;
import com.google.api.gax.rpc.FixedTransportChannelProvider;
import com.google.cloud.pubsub.v1.Publisher;
import com.google.protobuf.ByteString;
import com.google.pubsub.v1.PublishRequest;
import com.google.pubsub.v1.PublishResponse;
import com.google.pubsub.v1.PubsubMessage;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.libraries.trial.Servers;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ServerCalls;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.function.Supplier;
import org.apache.pulsar.client.api.Producer;
import org.apache.pulsar.client.api.PulsarClient;
import org.apache.pulsar.common.api.proto.BaseCommand;
import org.apache.pulsar.common.api.proto.CommandLookupTopicResponse.LookupType;
import org.apache.pulsar.common.protocol.Commands;
import org.apache.pulsar.common.protocol.schema.SchemaVersion;
import org.apache.pulsar.shade.io.netty.buffer.ByteBuf;
import org.apache.pulsar.shade.io.netty.buffer.Unpooled;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.remoting.netty.NettyRemotingClient;
import org.apache.rocketmq.remoting.netty.NettyRemotingServer;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;

/** Google Cloud Pub/Sub, Pulsar and RocketMQ. */
public final class PublishersCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Pub/Sub publishes in order and tells a listener, as the caller",
        PublishersCatalogue::pubSub);
    scenarios.add("Pulsar completes the caller's stage", PublishersCatalogue::pulsar);
    scenarios.add("RocketMQ's remoting client calls back", PublishersCatalogue::rocket);
  }

  private static Script pubSub(Stage stage) throws IOException {
    MethodDescriptor<PublishRequest, PublishResponse> publish =
        MethodDescriptor.newBuilder(
                ProtoUtils.marshaller(PublishRequest.getDefaultInstance()),
                ProtoUtils.marshaller(PublishResponse.getDefaultInstance()))
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("google.pubsub.v1.Publisher/Publish")
            .build();
    ServerServiceDefinition service =
        ServerServiceDefinition.builder("google.pubsub.v1.Publisher")
            .addMethod(
                publish,
                ServerCalls.asyncUnaryCall(
                    (request, replies) -> {
                      PublishResponse.Builder reply = PublishResponse.newBuilder();
                      request
                          .getMessagesList()
                          .forEach(it -> reply.addMessageIds(it.getData().toStringUtf8()));
                      replies.onNext(reply.build());
                      replies.onCompleted();
                    }))
            .build();
    Server server = InProcessServerBuilder.forName("pubsub").addService(service).build().start();
    stage.atEnd(server::shutdownNow);
    Supplier<Publisher> publisher =
        stage.lazy(
            () -> {
              ManagedChannel channel = InProcessChannelBuilder.forName("pubsub").build();
              stage.atEnd(channel::shutdownNow);
              Publisher made =
                  Publisher.newBuilder("projects/trial/topics/trial")
                      .setEndpoint(Loopback.HOST + ":0")
                      .setChannelProvider(
                          FixedTransportChannelProvider.create(
                              GrpcTransportChannel.create(channel)))
                      .setCredentialsProvider(NoCredentialsProvider.create())
                      .setEnableMessageOrdering(true)
                      .build();
              stage.atEnd(made::shutdown);
              return made;
            });
    return besideAnother(
        turn -> {
          var message =
              PubsubMessage.newBuilder()
                  .setOrderingKey("trial")
                  .setData(ByteString.copyFromUtf8(turn.name()));
          publisher.get().publish(message.build()).addListener(turn.probe(), Runnable::run);
        });
  }

  /** Another operation sends between two of the turn's messages, so that they share batches. */
  private static Script besideAnother(Script send) {
    return turn -> {
      send.play(turn);
      turn.asOther(send);
      send.play(turn);
    };
  }

  private static Script pulsar(Stage stage) throws IOException {
    String url =
        "pulsar://" + Loopback.HOST + ":" + Servers.start(stage, PublishersCatalogue::servePulsar);
    Supplier<Producer<byte[]>> producer =
        stage.lazy(
            () ->
                stage
                    .closing(PulsarClient.builder().serviceUrl(url).build())
                    .newProducer()
                    .topic("trial")
                    .create());
    return besideAnother(
        turn -> stage.keep(producer.get().sendAsync(new byte[1]).thenRun(turn.probe())));
  }

  /** Acts as a broker that owns each topic and accepts each message. */
  private static void servePulsar(Socket client) throws IOException {
    String url = "pulsar://" + Loopback.HOST + ":" + client.getLocalPort();
    var requests = new DataInputStream(client.getInputStream());
    while (!client.isClosed()) {
      ByteBuf frame = Unpooled.wrappedBuffer(requests.readNBytes(requests.readInt()));
      var it = new BaseCommand();
      it.parseFrom(frame, frame.readInt());
      ByteBuf reply =
          switch (it.getType()) {
            case CONNECT -> Commands.newConnected(it.getConnect().getProtocolVersion(), false);
            case PARTITIONED_METADATA ->
                Commands.newPartitionMetadataResponse(0, it.getPartitionMetadata().getRequestId());
            case LOOKUP ->
                Commands.newLookupResponse(
                    url, null, true, LookupType.Connect, it.getLookupTopic().getRequestId(), false);
            case PRODUCER ->
                Commands.newProducerSuccess(
                    it.getProducer().getRequestId(), "trial", SchemaVersion.Empty);
            case SEND ->
                Commands.newSendReceipt(
                    it.getSend().getProducerId(),
                    it.getSend().getSequenceId(),
                    it.getSend().getHighestSequenceId(),
                    1,
                    it.getSend().getSequenceId());
            case CLOSE_PRODUCER -> Commands.newSuccess(it.getCloseProducer().getRequestId());
            default -> Commands.newPong();
          };
      reply.readBytes(client.getOutputStream(), reply.readableBytes()).release();
    }
  }

  /** Returns the port of a server that answers each request with "not supported". */
  private static int rocketServer(Stage stage) {
    var settings = new NettyServerConfig();
    settings.setBindAddress(Loopback.HOST);
    settings.setListenPort(0);
    var server = new NettyRemotingServer(settings);
    server.start();
    stage.atEnd(server::shutdown);
    return server.localListenPort();
  }

  private static Script rocket(Stage stage) {
    String address = Loopback.HOST + ":" + rocketServer(stage);
    Witness witness = new Witness(stage);
    Supplier<NettyRemotingClient> client =
        stage.lazy(
            () -> {
              var made = new NettyRemotingClient(new NettyClientConfig());
              made.start();
              stage.atEnd(made::shutdown);
              return made;
            });
    return besideAnother(
        turn -> {
          String message = witness.expect(turn);
          client
              .get()
              .invokeAsync(
                  address,
                  RemotingCommand.createRequestCommand(0, null),
                  Peers.PATIENCE_MILLIS,
                  response -> witness.see(message));
        });
  }
}
