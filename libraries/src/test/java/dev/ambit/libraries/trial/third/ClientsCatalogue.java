package dev.ambit.libraries.trial.third;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.launchdarkly.eventsource.EventSource;
import com.launchdarkly.eventsource.MessageEvent;
import com.launchdarkly.eventsource.background.BackgroundEventHandler;
import com.launchdarkly.eventsource.background.BackgroundEventSource;
import com.neovisionaries.ws.client.WebSocket;
import com.neovisionaries.ws.client.WebSocketAdapter;
import com.neovisionaries.ws.client.WebSocketFactory;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.testing.Jdk;
import io.undertow.Handlers;
import io.undertow.Undertow;
import io.undertow.websockets.core.AbstractReceiveListener;
import io.undertow.websockets.core.BufferedTextMessage;
import io.undertow.websockets.core.WebSocketChannel;
import io.undertow.websockets.core.WebSockets;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import net.spy.memcached.ConnectionFactoryBuilder;
import net.spy.memcached.MemcachedClient;
import org.apache.commons.net.telnet.TelnetClient;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.SimpleResolver;
import org.xbill.DNS.Type;

/** Commons Net, dnsjava, nv-websocket-client, okhttp-eventsource and spymemcached. */
public final class ClientsCatalogue implements Catalogue {
  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of("-Dnet.spy.log.LoggerImpl=net.spy.memcached.compat.log.SLF4JLogger");
  }

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Commons Net's telnet client announces input", FirstUse.oneByOne(ClientsCatalogue::telnet));
    scenarios.add(
        "dnsjava completes the caller's stage",
        stage -> {
          Supplier<SimpleResolver> resolver = resolver(stage);
          return turn ->
              Waits.await(
                  resolver
                      .get()
                      .sendAsync(query())
                      .thenApply(turn.probe()::pass)
                      .toCompletableFuture());
        });
    scenarios.add(
        "dnsjava waits for an answer, as the caller",
        OwnWork.onEachKindOfThread(
            stage -> {
              Supplier<SimpleResolver> resolver = resolver(stage);
              return turn -> resolver.get().send(query());
            }));
    scenarios.add(
        "nv-websocket-client receives",
        stage -> {
          int port = webSocketEcho(stage);
          return FirstUse.queued((sameStage, witness) -> webSocket(stage, witness, port))
              .setUp(stage);
        });
    scenarios.add("okhttp-eventsource delivers events", ClientsCatalogue::eventSource);
    scenarios.add(
        "spymemcached tells listeners",
        stage -> {
          Supplier<MemcachedClient> client = memcached(stage);
          Witness witness = new Witness(stage);
          return witness.oneByOne(
              message ->
                  stage.keep(
                      client.get().asyncGet(message).addListener(done -> witness.see(message))));
        });
    scenarios.add(
        "spymemcached waits for a value, as the caller",
        OwnWork.onEachKindOfThread(
            stage -> {
              Supplier<MemcachedClient> client = memcached(stage);
              return turn -> assertThat(client.get().get("absent")).isNull();
            }));
  }

  private static Sender telnet(Stage stage, Witness witness) throws IOException {
    ServerSocket listener = stage.closing(Peers.listener());
    TelnetClient client = new TelnetClient();
    client.registerInputListener(
        () -> {
          try {
            if (client.getInputStream().read() == '>') {
              witness.seeLatest();
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    client.connect(Loopback.HOST, listener.getLocalPort());
    Socket server = stage.closing(listener.accept());
    stage.atEnd(client::disconnect);
    stage.atEnd(client::unregisterInputListener);
    return message -> server.getOutputStream().write('>');
  }

  private static Supplier<SimpleResolver> resolver(Stage stage) throws IOException {
    InetSocketAddress server = Peers.nameServer(stage);
    return stage.lazy(() -> new SimpleResolver(server));
  }

  private static Message query() {
    return Message.newQuery(
        org.xbill.DNS.Record.newRecord(Name.fromConstantString("shop.test."), Type.A, DClass.IN));
  }

  private static int webSocketEcho(Stage stage) {
    AbstractReceiveListener echo =
        new AbstractReceiveListener() {
          @Override
          protected void onFullTextMessage(WebSocketChannel channel, BufferedTextMessage text) {
            WebSockets.sendText(text.getData(), channel, null);
          }
        };
    Undertow server =
        Undertow.builder()
            .addHttpListener(0, Loopback.HOST)
            .setHandler(
                Handlers.websocket(
                    (exchange, channel) -> {
                      channel.getReceiveSetter().set(echo);
                      channel.resumeReceives();
                    }))
            .build();
    server.start();
    stage.atEnd(server::stop);
    return ((InetSocketAddress) server.getListenerInfo().get(0).getAddress()).getPort();
  }

  private static Sender webSocket(Stage stage, Witness witness, int port) throws Exception {
    WebSocket socket =
        new WebSocketFactory()
            .createSocket("ws://" + Loopback.HOST + ":" + port)
            .addListener(
                new WebSocketAdapter() {
                  @Override
                  public void onTextMessage(WebSocket from, String message) {
                    witness.see(message);
                  }
                })
            .connect();
    stage.atEnd(socket::disconnect);
    return socket::sendText;
  }

  private static Script eventSource(Stage stage) throws Exception {
    CompletableFuture<OutputStream> stream = new CompletableFuture<>();
    String server =
        Peers.http(
            stage,
            exchange -> {
              exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
              exchange.sendResponseHeaders(200, 0);
              stream.complete(exchange.getResponseBody());
            });
    return FirstUse.queued(
            (sameStage, witness) -> {
              var source = new EventSource.Builder(URI.create("http://" + server));
              stage
                  .closing(new BackgroundEventSource.Builder(new Events(witness), source).build())
                  .start();
              OutputStream events = Waits.await(stream);
              return message -> {
                events.write(("data: " + message + "\n\n").getBytes(UTF_8));
                events.flush();
              };
            })
        .setUp(stage);
  }

  private static Supplier<MemcachedClient> memcached(Stage stage) throws IOException {
    InetSocketAddress server = Peers.memcached(stage);
    return stage.lazy(
        () -> {
          MemcachedClient client =
              new MemcachedClient(
                  new ConnectionFactoryBuilder().setOpTimeout(Peers.PATIENCE_MILLIS).build(),
                  List.of(server));
          stage.atEnd(client::shutdown);
          return client;
        });
  }

  private record Events(Witness witness) implements BackgroundEventHandler {
    @Override
    public void onMessage(String name, MessageEvent event) {
      witness.see(event.getData());
    }

    @Override
    public void onOpen() {}

    @Override
    public void onClosed() {}

    @Override
    public void onComment(String comment) {}

    @Override
    public void onError(Throwable error) {}
  }
}
