package dev.ambit.libraries.trial.second;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Scratch;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.server.shell.UnknownCommand;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.glassfish.grizzly.http.server.HttpHandler;
import org.glassfish.grizzly.http.server.HttpServer;
import org.glassfish.grizzly.http.server.NetworkListener;
import org.glassfish.grizzly.http.server.Request;
import org.glassfish.grizzly.http.server.Response;
import org.java_websocket.WebSocket;
import org.java_websocket.client.WebSocketClient;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.handshake.ServerHandshake;
import org.java_websocket.server.WebSocketServer;

/** Grizzly, Java-WebSocket, SSHD and ZooKeeper. */
public final class ProtocolsCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Grizzly serves requests", FirstUse.oneByOne(ProtocolsCatalogue::grizzly));
    scenarios.add(
        "Java-WebSocket's server receives",
        FirstUse.queued(
            (stage, witness) ->
                Client.open(stage, EchoServer.open(stage, witness::see), message -> {})::send));
    scenarios.add(
        "Java-WebSocket's client receives",
        stage -> {
          int port = EchoServer.open(stage, message -> {});
          return FirstUse.queued(
                  (sameStage, witness) -> Client.open(stage, port, witness::see)::send)
              .setUp(stage);
        });
    scenarios.add(
        "SSHD's server makes commands",
        FirstUse.oneByOne(
            (stage, witness) -> {
              ClientSession session = sshSession(stage, sshServer(stage, witness::see));
              return message -> session.createExecChannel(message).open().verify(Waits.PATIENCE);
            }));
    scenarios.add(
        "SSHD's client tells listeners",
        stage -> {
          int port = sshServer(stage, command -> {});
          return FirstUse.oneByOne(
                  (sameStage, witness) -> {
                    ClientSession session = sshSession(stage, port);
                    return message -> {
                      var channel = session.createExecChannel(message);
                      channel.addCloseFutureListener(closed -> witness.see(message));
                      channel.open().verify(Waits.PATIENCE);
                    };
                  })
              .setUp(stage);
        });
    scenarios.add("ZooKeeper calls back", FirstUse.queued(ProtocolsCatalogue::zooKeeper));
  }

  private static Sender grizzly(Stage stage, Witness witness) throws IOException {
    NetworkListener listener = new NetworkListener("trial", Loopback.HOST, 0);
    HttpServer server = new HttpServer();
    server.addListener(listener);
    server
        .getServerConfiguration()
        .addHttpHandler(
            new HttpHandler() {
              @Override
              public void service(Request request, Response response) {
                witness.see(request.getRequestURI().substring(1));
              }
            },
            "/");
    server.start();
    stage.atEnd(server::shutdownNow);
    return message -> Loopback.get(listener.getPort(), message);
  }

  private static int sshServer(Stage stage, Consumer<String> commands) throws IOException {
    SshServer server = stage.closing(SshServer.setUpDefaultServer());
    server.setHost(Loopback.HOST);
    server.setKeyPairProvider(new SimpleGeneratorHostKeyProvider());
    server.setPasswordAuthenticator((user, password, session) -> password.equals("trial"));
    server.setPublickeyAuthenticator(null);
    server.setCommandFactory(
        (channel, command) -> {
          commands.accept(command);
          return new UnknownCommand(command);
        });
    server.start();
    return server.getPort();
  }

  /** The client reads none of the user's keys or settings. */
  private static ClientSession sshSession(Stage stage, int port) throws IOException {
    SshClient client = stage.closing(SshClient.setUpDefaultClient());
    client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
    client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
    client.start();
    ClientSession session =
        client.connect("trial", Loopback.HOST, port).verify(Waits.PATIENCE).getSession();
    session.addPasswordIdentity("trial");
    session.auth().verify(Waits.PATIENCE);
    return session;
  }

  private static Sender zooKeeper(Stage stage, Witness witness) throws Exception {
    File data = Scratch.directory(stage).toFile();
    ServerCnxnFactory server = ServerCnxnFactory.createFactory(Loopback.anyPort(), 10);
    server.startup(new ZooKeeperServer(data, data, 2000));
    stage.atEnd(server::shutdown);
    ZKClientConfig settings = new ZKClientConfig();
    settings.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false");
    ZooKeeper client =
        stage.closing(
            new ZooKeeper(
                Loopback.HOST + ":" + server.getLocalPort(), 30_000, event -> {}, settings));
    return message ->
        client.exists(
            "/" + message, false, (code, path, context, stat) -> witness.see(message), null);
  }

  private static final class EchoServer extends WebSocketServer {
    private final CompletableFuture<Integer> port = new CompletableFuture<>();
    private final Consumer<String> messages;

    private EchoServer(Consumer<String> messages) {
      super(Loopback.anyPort(), 1);
      this.messages = messages;
    }

    static int open(Stage stage, Consumer<String> messages) {
      EchoServer server = new EchoServer(messages);
      server.start();
      stage.atEnd(server::stop);
      return Waits.await(server.port);
    }

    @Override
    public void onStart() {
      port.complete(getPort());
    }

    @Override
    public void onMessage(WebSocket connection, String message) {
      messages.accept(message);
      connection.send(message);
    }

    @Override
    public void onError(WebSocket connection, Exception error) {
      port.completeExceptionally(error);
    }

    @Override
    public void onOpen(WebSocket connection, ClientHandshake handshake) {}

    @Override
    public void onClose(WebSocket connection, int code, String reason, boolean remote) {}
  }

  private static final class Client extends WebSocketClient {
    private final Stage stage;
    private final Consumer<String> messages;

    private Client(Stage stage, int port, Consumer<String> messages) {
      super(URI.create("ws://" + Loopback.HOST + ":" + port));
      this.stage = stage;
      this.messages = messages;
    }

    static Client open(Stage stage, int port, Consumer<String> messages)
        throws InterruptedException {
      Client client = new Client(stage, port, messages);
      stage.atEnd(client::closeBlocking);
      assertThat(client.connectBlocking()).isTrue();
      return client;
    }

    @Override
    public void onMessage(String message) {
      messages.accept(message);
    }

    @Override
    public void onError(Exception error) {
      stage.check(false, error.toString());
    }

    @Override
    public void onOpen(ServerHandshake handshake) {}

    @Override
    public void onClose(int code, String reason, boolean remote) {}
  }
}
