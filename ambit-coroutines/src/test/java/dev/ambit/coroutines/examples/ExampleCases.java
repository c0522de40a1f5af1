package dev.ambit.coroutines.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.coroutines.Fiber;
import dev.ambit.coroutines.Generator;
import dev.ambit.coroutines.Loop;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The examples of the manual. */
public class ExampleCases {
  private static final int REQUESTS = 1_250;
  private static final ScopeLocal<String> USER = new ScopeLocal<>();

  /** Only coroutines touch it, and they never run together. */
  private final List<Operation> waiting = new ArrayList<>();

  private final CompletableFuture<String> greeting = new CompletableFuture<>();

  static Generator<String> lines(List<String> items) {
    return Generator.of(
        out -> {
          out.emit("Orders of " + USER.get());
          for (String item : items) {
            out.emit("- " + item);
          }
        });
  }

  @Test
  void aGeneratorIsConsumedOutsideItsRequest() {
    Scope request = new Scope();
    request.run(() -> USER.set("ann"));
    Generator<String> body = request.call(() -> lines(List.of("tea")));

    List<String> sent = body.stream().toList(); // [Orders of ann, - tea]
    assertThat(sent).containsExactly("Orders of ann", "- tea");
  }

  @Test
  void aFiberAsksAQuestion() {
    Fiber<String> fiber = new Fiber<>(() -> "Hello, " + Fiber.suspend("Your name?"));
    Object question = fiber.start(); // "Your name?"
    fiber.resume("Ann");
    String greeting = fiber.getReturn(); // "Hello, Ann"
    assertThat(List.of(question, greeting)).containsExactly("Your name?", "Hello, Ann");
  }

  /** Answers no request until all are waiting, so they must be interleaved. */
  private CompletionStage<String> backEnd() {
    waiting.add(Operation.getCurrent().orElseThrow());
    if (waiting.size() == REQUESTS) {
      greeting.complete("Hello");
    }
    return greeting;
  }

  @Test
  void oneNettyThreadServes1250InterleavedRequests() throws Exception {
    EventLoopGroup oneThread = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    Loop loop = new Loop(oneThread.next());
    List<Socket> clients = new ArrayList<>();
    try {
      InetSocketAddress server = listen(oneThread, loop);
      for (int user = 0; user < REQUESTS; user++) {
        Socket client = new Socket(server.getAddress(), server.getPort());
        clients.add(client);
        client.setSoTimeout(90_000);
        String request =
            "GET /" + user + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
        client.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
      }
      for (int user = 0; user < REQUESTS; user++) {
        byte[] response = clients.get(user).getInputStream().readAllBytes();
        assertThat(new String(response, StandardCharsets.UTF_8))
            .endsWith("\r\n\r\nHello user " + user + ", also known as " + user);
      }
      for (Operation request : loop.go(() -> List.copyOf(waiting)).get()) {
        request.whenEnded().toCompletableFuture().get(60, TimeUnit.SECONDS);
      }
    } finally {
      for (Socket client : clients) {
        client.close();
      }
      oneThread.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
    }
  }

  private InetSocketAddress listen(EventLoopGroup group, Loop loop) throws InterruptedException {
    Channel server =
        new ServerBootstrap()
            .group(group)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.SO_BACKLOG, REQUESTS)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channel
                        .pipeline()
                        .addLast(new HttpServerCodec(), new HttpServerKeepAliveHandler())
                        .addLast(new GreetingHandler(loop, ExampleCases.this::backEnd));
                  }
                })
            .bind(InetAddress.getLoopbackAddress(), 0)
            .sync()
            .channel();
    return (InetSocketAddress) server.localAddress();
  }
}
