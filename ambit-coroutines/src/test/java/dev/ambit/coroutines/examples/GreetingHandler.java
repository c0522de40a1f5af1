package dev.ambit.coroutines.examples;

import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpVersion.HTTP_1_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.Operation;
import dev.ambit.ScopeLocal;
import dev.ambit.coroutines.Loop;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** Serves each request in a coroutine and a scope of its own, on the channel's one thread. */
final class GreetingHandler extends SimpleChannelInboundHandler<HttpRequest> {
  private static final ScopeLocal<String> USER = new ScopeLocal<>();

  private final Loop loop;
  private final Supplier<CompletionStage<String>> backEnd;

  GreetingHandler(Loop loop, Supplier<CompletionStage<String>> backEnd) {
    this.loop = loop;
    this.backEnd = backEnd;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext channel, HttpRequest request) {
    String user = request.uri().substring(1);
    try (Operation operation = Operation.start("greeting")) {
      operation.holdUntil(operation.scope().call(() -> loop.go(() -> serve(channel, user))));
    }
  }

  private void serve(ChannelHandlerContext channel, String user) {
    USER.set(user);
    CompletableFuture<String> name = loop.go(GreetingHandler::lookUpName);
    String greeting = Loop.await(backEnd.get());
    respond(channel, greeting + " " + Loop.await(name) + ", also known as " + USER.get());
  }

  private static String lookUpName() {
    Loop.sleep(Duration.ofMillis(5));
    return "user " + USER.get();
  }

  private static void respond(ChannelHandlerContext channel, String text) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(HTTP_1_1, OK, Unpooled.copiedBuffer(text, UTF_8));
    response.headers().set("Content-Type", "text/plain; charset=utf-8");
    HttpUtil.setContentLength(response, response.content().readableBytes());
    var unused = channel.writeAndFlush(response);
  }
}
