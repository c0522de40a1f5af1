package dev.ambit.benchmarks.load;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpVersion;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Keeps one request in flight on each of 10,000 loopback connections, from one thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write shows as a round that times out.
public final class LoadClient implements AutoCloseable {
  public static final int CONNECTIONS = 10_000;

  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final List<Connection> connections = new ArrayList<>();

  /** What one round of requests showed. The counts are of requests with at least one such read. */
  public record Round(double requestsPerSecond, double p99Millis, int lost, int wrong) {}

  public LoadClient(int port) throws InterruptedException {
    for (int i = 0; i < CONNECTIONS; i++) {
      new Bootstrap()
          .group(loop)
          .channel(NioSocketChannel.class)
          .handler(
              new ChannelInitializer<Channel>() {
                @Override
                protected void initChannel(Channel channel) {
                  Connection connection = new Connection(channel);
                  channel
                      .pipeline()
                      .addLast(new HttpClientCodec(), new HttpObjectAggregator(1024), connection);
                  connections.add(connection);
                }
              })
          .connect("127.0.0.1", port)
          .sync();
    }
  }

  /** Sends a number of requests on each connection. */
  public Round run(int each) throws InterruptedException {
    long start = System.nanoTime();
    Tally tally = send(connections, "/work", each);
    double seconds = (System.nanoTime() - start) / 1e9;
    Arrays.sort(tally.latencies);
    double p99 = tally.latencies[(int) (tally.latencies.length * 0.99)] / 1e6;
    return new Round(tally.latencies.length / seconds, p99, tally.lost, tally.wrong);
  }

  /** Returns the server's heap for each request in flight, beyond that of an idle connection. */
  public double bytesPerRequest() throws InterruptedException {
    send(connections, "/hold", 1);
    return Long.parseLong(send(connections.subList(0, 1), "/heap", 1).lastBody)
        / (double) CONNECTIONS;
  }

  private Tally send(List<Connection> senders, String path, int each) throws InterruptedException {
    Tally tally = new Tally(path, senders.size() * each);
    loop.execute(() -> senders.forEach(connection -> connection.begin(tally, each)));
    if (!tally.done.await(3, TimeUnit.MINUTES)) {
      throw new IllegalStateException(tally.done.getCount() + " requests were never answered");
    }
    return tally;
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
  }

  /** Written by the event loop, and read once the latch has opened. */
  private static final class Tally {
    final String path;
    final long[] latencies;
    final CountDownLatch done;
    int answered;
    int lost;
    int wrong;
    String lastBody = "";

    Tally(String path, int requests) {
      this.path = path;
      latencies = new long[requests];
      done = new CountDownLatch(requests);
    }
  }

  private static final class Connection extends SimpleChannelInboundHandler<FullHttpResponse> {
    private final Channel channel;
    private Tally tally = new Tally("", 0);
    private int left;
    private long sentAt;

    Connection(Channel channel) {
      this.channel = channel;
    }

    void begin(Tally next, int requests) {
      tally = next;
      left = requests;
      send();
    }

    private void send() {
      DefaultFullHttpRequest request =
          new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, tally.path);
      request.headers().set(HttpHeaderNames.HOST, "localhost");
      sentAt = System.nanoTime();
      channel.writeAndFlush(request);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) {
      tally.latencies[tally.answered++] = System.nanoTime() - sentAt;
      tally.lastBody = response.content().toString(StandardCharsets.US_ASCII);
      switch (response.status().code()) {
        case LoadServer.RIGHT -> {}
        case LoadServer.LOST -> tally.lost++;
        case LoadServer.WRONG -> tally.wrong++;
        default -> throw new IllegalStateException("The server answered " + response.status());
      }
      if (--left > 0) {
        send();
      }
      tally.done.countDown();
    }
  }
}
