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
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Keeps one request in flight on each of 10,000 loopback connections, from one thread. It is a
 * program of its own because a process may have only so many sockets.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write shows as a round that times out.
public final class LoadClient {
  static final int CONNECTIONS = Integer.getInteger("connections", 10_000);

  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final List<Connection> connections = new ArrayList<>();

  private LoadClient(int port) throws InterruptedException {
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

  /**
   * Connects to the port in the argument, and answers each line of its input with one of figures.
   * The line is either "heap", or the number of requests to send on each connection.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    LoadClient client = new LoadClient(Integer.parseInt(arguments[0]));
    BufferedReader orders =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
    for (String order; (order = orders.readLine()) != null; ) {
      System.out.println(
          order.equals("heap") ? client.bytesPerRequest() : client.run(Integer.parseInt(order)));
    }
    Runtime.getRuntime().halt(0);
  }

  /** Returns the requests a second, p99 in ms, and the requests with a lost and a wrong read. */
  private String run(int each) throws InterruptedException {
    long start = System.nanoTime();
    Tally tally = send(connections, "/work", each);
    double seconds = (System.nanoTime() - start) / 1e9;
    Arrays.sort(tally.latencies);
    double p99 = tally.latencies[(int) (tally.latencies.length * 0.99)] / 1e6;
    return tally.latencies.length / seconds + " " + p99 + " " + tally.lost + " " + tally.wrong;
  }

  /** Returns the server's heap for each request in flight, beyond that of an idle connection. */
  private double bytesPerRequest() throws InterruptedException {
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
