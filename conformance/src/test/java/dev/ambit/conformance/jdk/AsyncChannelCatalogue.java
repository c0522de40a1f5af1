package dev.ambit.conformance.jdk;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.harness.Waits;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousChannelGroup;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asynchronous socket and file channels. */
public final class AsyncChannelCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    sockets(scenarios, "the default group", () -> null);
    sockets(
        scenarios,
        "a fixed group",
        () -> AsynchronousChannelGroup.withFixedThreadPool(1, Executors.defaultThreadFactory()));
    sockets(
        scenarios,
        "a cached group",
        () -> AsynchronousChannelGroup.withCachedThreadPool(Executors.newCachedThreadPool(), 1));
    scenarios.add(
        "a file's write, read and lock",
        stage -> {
          Supplier<AsynchronousFileChannel> file =
              stage.lazy(
                  () ->
                      stage.closing(
                          AsynchronousFileChannel.open(
                              Files.createTempFile("ambit", null), READ, WRITE, DELETE_ON_CLOSE)));
          return turn -> {
            file.get().write(oneByte(), 0, null, new Handler<>(turn));
            file.get().read(oneByte(), 0, null, new Handler<>(turn));
            Handler<FileLock> locked = new Handler<>(turn);
            file.get().lock(null, locked);
            Waits.await(locked.result).release();
          };
        });
  }

  private static void sockets(
      Scenarios scenarios, String name, Callable<@Nullable AsynchronousChannelGroup> groups) {
    scenarios.add(
        "sockets in " + name,
        stage -> {
          AtomicReference<AsynchronousChannelGroup> group = new AtomicReference<>();
          Supplier<AsynchronousServerSocketChannel> server =
              stage.lazy(
                  () -> {
                    group.set(groups.call());
                    if (group.get() != null) {
                      stage.atEnd(group.get()::shutdownNow);
                    }
                    return stage
                        .closing(AsynchronousServerSocketChannel.open(group.get()))
                        .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                  });
          return turn -> {
            Handler<AsynchronousSocketChannel> accepted = new Handler<>(turn.rootProbe());
            server.get().accept(null, accepted);
            AsynchronousSocketChannel client =
                stage.closing(AsynchronousSocketChannel.open(group.get()));
            Handler<Void> connected = new Handler<>(turn);
            client.connect(server.get().getLocalAddress(), null, connected);
            Waits.await(connected.result);
            converse(turn, client, stage.closing(Waits.await(accepted.result)));
          };
        });
  }

  private static void converse(
      Turn turn, AsynchronousSocketChannel client, AsynchronousSocketChannel peer)
      throws Exception {
    Handler<Integer> read = new Handler<>(turn);
    client.read(oneByte(), 1, DAYS, null, read);
    turn.asOther(other -> peer.write(oneByte(), null, new Handler<>(other)));
    assertThat(Waits.await(read.result)).isOne();

    // Once another operation writes to a socket, what it reads may be that one's answer.
    Handler<Integer> overtaken = new Handler<>(turn.rootProbe());
    peer.read(oneByte(), null, overtaken);
    turn.asOther(other -> peer.write(ByteBuffer.allocate(0), null, new Handler<>(other)));
    client.write(oneByte(), null, new Handler<>(turn));
    assertThat(Waits.await(overtaken.result)).isOne();

    client.read(new ByteBuffer[] {oneByte()}, 0, 1, 0, DAYS, null, new Handler<>(turn));
    turn.asOther(other -> client.close());
  }

  private static ByteBuffer oneByte() {
    return ByteBuffer.allocate(1);
  }

  private static final class Handler<V> implements CompletionHandler<V, @Nullable Void> {
    final CompletableFuture<V> result = new CompletableFuture<>();
    private final Runnable probe;

    Handler(Turn turn) {
      this(turn.wrap(turn.probe()));
    }

    Handler(Runnable probe) {
      this.probe = probe;
    }

    @Override
    public void completed(V value, @Nullable Void attachment) {
      probe.run();
      result.complete(value);
    }

    @Override
    public void failed(Throwable failure, @Nullable Void attachment) {
      probe.run();
      result.completeExceptionally(failure);
    }
  }
}
