package dev.ambit.conformance.servers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import dev.ambit.conformance.harness.Waits;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.pool.AbstractChannelPoolHandler;
import io.netty.channel.pool.ChannelPool;
import io.netty.channel.pool.FixedChannelPool;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.util.function.Supplier;

/** Netty's channels, which operations share. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class NettyChannelCatalogue implements OlderServers {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a write is its writer's, and the rest of a connection the root's",
        stage -> {
          Watcher watcher = new Watcher();
          Supplier<Channel> channel =
              stage.lazy(() -> toEcho(stage).handler(watcher).connect().sync().channel());
          return turn -> {
            watcher.onWrite = turn.probe();
            watcher.onFlush = turn.rootProbe();
            watcher.onEvent = turn.rootProbe();
            WrappedProbe written = turn.callback();
            channel.get().writeAndFlush(oneByte()).addListener(future -> written.run());
          };
        });
    scenarios.add(
        "the timer of a handler that an operation added",
        stage -> {
          Watcher watcher = new Watcher();
          Supplier<Channel> channel =
              stage.lazy(
                  () -> {
                    Channel opened = toEcho(stage).handler(watcher).connect().sync().channel();
                    opened.pipeline().addFirst(new IdleStateHandler(10, 0, 0, MILLISECONDS));
                    return opened;
                  });
          return turn -> {
            watcher.onEvent = turn.rootProbe(3);
            assertThat(channel.get().isActive()).isTrue();
          };
        });
    scenarios.add(
        "a connection that an operation closes",
        stage -> {
          Bootstrap client = toEcho(stage);
          return turn -> {
            Watcher watcher = new Watcher();
            watcher.onEvent = turn.rootProbe(2);
            Channel channel =
                stage.keep(client.clone().handler(watcher).connect().sync().channel());
            WrappedProbe closed = turn.callback();
            channel.closeFuture().addListener(future -> closed.run());
            turn.asOther(other -> channel.close());
          };
        });
    scenarios.add(
        "a pooled connection that another operation releases",
        stage -> {
          AbstractChannelPoolHandler handler =
              new AbstractChannelPoolHandler() {
                @Override
                public void channelCreated(Channel channel) {}
              };
          ChannelPool pool = stage.closing(new FixedChannelPool(toEcho(stage), handler, 1));
          return turn -> {
            Channel held = Waits.await(pool.acquire());
            WrappedProbe acquired = turn.callback();
            Future<Channel> next = pool.acquire().addListener(future -> acquired.run());
            turn.asOther(other -> pool.release(held));
            Waits.await(pool.release(Waits.await(next)));
          };
        });
    scenarios.add(
        "what a test feeds to an embedded channel stays in its scope",
        stage ->
            turn -> {
              Watcher watcher = new Watcher();
              EmbeddedChannel channel = new EmbeddedChannel(watcher);
              watcher.onEvent = turn.probe();
              channel.writeInbound(oneByte());
            });
  }

  private static ByteBuf oneByte() {
    return Unpooled.wrappedBuffer(new byte[1]);
  }

  /** Starts an echo server, and returns a client for it. */
  private static Bootstrap toEcho(Stage stage) throws InterruptedException {
    SocketAddress address =
        new ServerBootstrap()
            .group(NettyCatalogue.nioLoop(stage))
            .channel(NioServerSocketChannel.class)
            .childHandler(new Echo())
            .bind(InetAddress.getLoopbackAddress(), 0)
            .sync()
            .channel()
            .localAddress();
    return new Bootstrap()
        .group(NettyCatalogue.nioLoop(stage))
        .channel(NioSocketChannel.class)
        .remoteAddress(address);
  }

  @ChannelHandler.Sharable
  private static final class Echo extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      context.writeAndFlush(message);
    }
  }

  private static final class Watcher extends ChannelDuplexHandler {
    volatile Runnable onWrite = () -> {};
    volatile Runnable onFlush = () -> {};
    volatile Runnable onEvent = () -> {};

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
      onWrite.run();
      context.write(message, promise);
    }

    @Override
    public void flush(ChannelHandlerContext context) {
      onFlush.run();
      context.flush();
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
      onEvent.run();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      onEvent.run();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      ReferenceCountUtil.release(message);
      onEvent.run();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      onEvent.run();
    }
  }
}
