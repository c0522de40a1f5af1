package dev.ambit.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import dev.ambit.Scope;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The guide's handler: an operation and its input on a server that has no servlets. */
@SuppressWarnings("FutureReturnValueIgnored")
class NettyGuideTest {
  static final class OperationHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
    private final Supplier<CompletionStage<FullHttpResponse>> application;

    OperationHandler(Supplier<CompletionStage<FullHttpResponse>> application) {
      this.application = application;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext channel, FullHttpRequest request) {
      QueryStringDecoder target = new QueryStringDecoder(request.uri());
      RequestInput.Builder input =
          RequestInput.builder().method(request.method().name()).uri(request.uri());
      request.headers().forEach(header -> input.header(header.getKey(), header.getValue()));
      try {
        input.query(target.parameters());
      } catch (IllegalArgumentException malformed) {
        channel.writeAndFlush(response(HttpResponseStatus.BAD_REQUEST, ""));
        return;
      }

      String name = request.method() + " " + target.rawPath();
      Operation operation = Scope.getRootScope().call(() -> Operation.start(name));
      operation
          .scope()
          .call(() -> answer(input.build()))
          .exceptionally(failure -> response(HttpResponseStatus.INTERNAL_SERVER_ERROR, ""))
          .thenAccept(reply -> channel.writeAndFlush(reply).addListener(sent -> operation.close()));
    }

    private CompletionStage<FullHttpResponse> answer(RequestInput input) {
      RequestInput.setCurrent(input);
      return CompletableFuture.completedStage(application).thenCompose(Supplier::get);
    }
  }

  private static FullHttpResponse response(HttpResponseStatus status, String text) {
    FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status);
    response.content().writeCharSequence(text, UTF_8);
    HttpUtil.setContentLength(response, response.content().readableBytes());
    return response;
  }

  private static String greeting() {
    RequestInput input = RequestInput.getCurrent();
    String name = input.query("name").orElse("stranger");
    String agent = input.header("user-agent").orElse("unknown");
    return "Hello, " + name + ", on " + agent;
  }

  private static void normaliseQuery() {
    RequestInput input = RequestInput.getCurrent();
    Map<String, List<String>> query = new HashMap<>(input.query());
    query.putIfAbsent("name", List.of("guest"));
    RequestInput.setCurrent(input.withQuery(query));
  }

  @Test
  void servesEachRequestInAnOperationThatEnds() throws Exception {
    ExecutorService pool = Scope.propagating(Executors.newSingleThreadExecutor());
    CountDownLatch closed = new CountDownLatch(3);
    Supplier<CompletionStage<FullHttpResponse>> application =
        () -> {
          Operation.getCurrent().orElseThrow().closeAtEnd(closed::countDown);
          if (RequestInput.getCurrent().query("fail").isPresent()) {
            throw new IllegalStateException("on purpose");
          }
          normaliseQuery();
          return CompletableFuture.supplyAsync(
              () -> response(HttpResponseStatus.OK, greeting()), pool);
        };
    EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    try {
      int port = listen(loop, application);

      assertThat(get(port, "/?name=zo%C3%AB").body()).isEqualTo("Hello, zoë, on test");
      assertThat(get(port, "/").body()).isEqualTo("Hello, guest, on test");
      assertThat(get(port, "/?fail").statusCode()).isEqualTo(500);
      assertThat(closed.await(30, SECONDS)).isTrue();
    } finally {
      loop.shutdownGracefully(0, 30, SECONDS).sync();
      pool.shutdown();
    }
  }

  private static int listen(
      EventLoopGroup loop, Supplier<CompletionStage<FullHttpResponse>> application)
      throws InterruptedException {
    Channel server =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channel
                        .pipeline()
                        .addLast(new HttpServerCodec(), new HttpObjectAggregator(65_536))
                        .addLast(new OperationHandler(application));
                  }
                })
            .bind("127.0.0.1", 0)
            .sync()
            .channel();
    return ((InetSocketAddress) server.localAddress()).getPort();
  }

  private static HttpResponse<String> get(int port, String target) throws Exception {
    return OnEachContainer.send(
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + target))
            .header("User-Agent", "test"));
  }
}
