package dev.ambit.conformance.servers;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/** A Kafka broker on loopback that acknowledges every record for one partition of one topic. */
final class MockBroker implements AutoCloseable {
  static final String TOPIC = "topic";
  private static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();

  private final ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();

  MockBroker() throws IOException {
    threads.execute(this::accept);
  }

  String address() {
    return HOST + ":" + server.getLocalPort();
  }

  private void accept() {
    try {
      while (true) {
        Socket connection = server.accept();
        threads.execute(() -> serve(connection));
      }
    } catch (IOException closed) {
      threads.shutdown();
    }
  }

  private void serve(Socket connection) {
    try (connection) {
      connection.setTcpNoDelay(true);
      DataInputStream in = new DataInputStream(connection.getInputStream());
      DataOutputStream out = new DataOutputStream(connection.getOutputStream());
      while (true) {
        RequestHeader request = RequestHeader.parse(ByteBuffer.wrap(in.readNBytes(in.readInt())));
        ResponseHeader header = request.toResponseHeader();
        ByteBuffer response =
            RequestUtils.serialize(
                header.data(),
                header.headerVersion(),
                answer(request.apiKey()),
                request.apiVersion());
        out.writeInt(response.remaining());
        Channels.newChannel(out).write(response);
      }
    } catch (IOException hungUp) {
      // The producer has closed.
    }
  }

  private ApiMessage answer(ApiKeys request) {
    return switch (request) {
      case API_VERSIONS -> versions();
      case METADATA -> metadata();
      case PRODUCE -> acknowledgement();
      default -> throw new UnsupportedOperationException(request.name);
    };
  }

  private static ApiMessage versions() {
    ApiVersionsResponseData data = new ApiVersionsResponseData();
    for (ApiKeys key : List.of(ApiKeys.METADATA, ApiKeys.PRODUCE)) {
      // The last versions that know topics by name alone.
      add(data.apiKeys(), new ApiVersion().setApiKey(key.id).setMaxVersion((short) 9));
    }
    return data;
  }

  private ApiMessage metadata() {
    MetadataResponseData data = new MetadataResponseData();
    add(data.brokers(), new MetadataResponseBroker().setHost(HOST).setPort(server.getLocalPort()));
    add(
        data.topics(),
        new MetadataResponseTopic()
            .setName(TOPIC)
            .setPartitions(List.of(new MetadataResponsePartition())));
    return data;
  }

  private static ApiMessage acknowledgement() {
    ProduceResponseData data = new ProduceResponseData();
    add(
        data.responses(),
        new TopicProduceResponse()
            .setName(TOPIC)
            .setPartitionResponses(List.of(new PartitionProduceResponse())));
    return data;
  }

  /** Through the interface: the classes of these collections differ between Kafka's versions. */
  private static <T> void add(Collection<T> elements, T element) {
    elements.add(element);
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
