package dev.ambit.libraries.heavy;

import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.UUID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.DataType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.internal.core.protocol.ByteBufPrimitiveCodec;
import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.request.Options;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.Supported;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import com.datastax.oss.protocol.internal.response.result.DefaultRows;
import com.datastax.oss.protocol.internal.response.result.RawType;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import reactor.netty.DisposableServer;
import reactor.netty.tcp.TcpServer;

/**
 * Answers as a lone Cassandra node, through the driver's own codec for version 4 of the protocol.
 * The table {@code missing} is an error, and any other but the node's peers has one row.
 */
final class CassandraNode {
  static final String DATA_CENTER = "here";

  private static final FrameCodec<ByteBuf> CODEC =
      FrameCodec.defaultServer(
          new ByteBufPrimitiveCodec(UnpooledByteBufAllocator.DEFAULT), Compressor.none());

  private CassandraNode() {}

  static InetSocketAddress start(Stage stage) {
    DisposableServer server =
        TcpServer.create()
            .bindAddress(Loopback::anyPort)
            .doOnConnection(
                it -> it.addHandlerLast(new LengthFieldBasedFrameDecoder(1 << 20, 5, 4)))
            .handle((in, out) -> out.send(in.receive().map(CassandraNode::answer)))
            .bindNow();
    stage.atEnd(server::disposeNow);
    return (InetSocketAddress) server.address();
  }

  private static ByteBuf answer(ByteBuf bytes) {
    Frame request = CODEC.decode(bytes);
    return CODEC.encode(
        Frame.forResponse(4, request.streamId, null, Map.of(), List.of(), answer(request.message)));
  }

  private static Message answer(Message request) {
    if (!(request instanceof Query query)) {
      return request instanceof Options ? new Supported(Map.of()) : new Ready();
    }
    if (query.query.contains("missing")) {
      return new com.datastax.oss.protocol.internal.response.Error(ErrorCode.INVALID, "No table");
    }
    List<ColumnSpec> columns =
        List.of(
            column(0, "cluster_name", VARCHAR),
            column(1, "data_center", VARCHAR),
            column(2, "host_id", UUID));
    ArrayDeque<List<ByteBuffer>> rows = new ArrayDeque<>();
    if (!query.query.contains("peers")) {
      rows.add(List.of(UTF_8.encode("test"), UTF_8.encode(DATA_CENTER), ByteBuffer.allocate(16)));
    }
    return new DefaultRows(new RowsMetadata(columns, null, null, null), rows);
  }

  private static ColumnSpec column(int index, String name, int type) {
    return new ColumnSpec("system", "local", name, index, RawType.PRIMITIVES.get(type));
  }
}
