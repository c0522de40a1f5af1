package dev.ambit.libraries.trial.fifth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedCompareRequest;
import com.unboundid.ldap.listener.interceptor.InMemoryOperationInterceptor;
import com.unboundid.ldap.sdk.CompareRequest;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPException;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.libraries.trial.Servers;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.event.TransportAdapter;
import jakarta.mail.event.TransportEvent;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.InvocationCallback;
import jakarta.ws.rs.sse.SseEventSource;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import net.schmizz.sshj.SSHClient;
import net.schmizz.sshj.transport.verification.PromiscuousVerifier;
import org.apache.ftpserver.FtpServer;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.ftplet.DefaultFtplet;
import org.apache.ftpserver.ftplet.FtpRequest;
import org.apache.ftpserver.ftplet.FtpSession;
import org.apache.ftpserver.ftplet.Ftplet;
import org.apache.ftpserver.ftplet.FtpletResult;
import org.apache.ftpserver.listener.ListenerFactory;
import py4j.GatewayServer;
import quickfix.ApplicationAdapter;
import quickfix.Connector;
import quickfix.DefaultMessageFactory;
import quickfix.FieldNotFound;
import quickfix.MemoryStoreFactory;
import quickfix.SLF4JLogFactory;
import quickfix.SessionID;
import quickfix.SessionSettings;
import quickfix.SocketAcceptor;
import quickfix.SocketInitiator;

/** Apache FtpServer, Jakarta Mail, Jersey, Py4J, QuickFIX/J, SSHJ and UnboundID's LDAP SDK. */
public final class GatewaysCatalogue implements Catalogue {
  private static final int FIX_TYPE = 35;
  private static final int FIX_TEXT = 58;

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("FtpServer asks an ftplet", FirstUse.oneByOne(GatewaysCatalogue::ftp));
    scenarios.add(
        "Jakarta Mail reports deliveries",
        FirstUse.queued(GatewaysCatalogue::smtp, GatewaysCatalogue::mail));
    scenarios.add("Jersey calls back, as the caller", GatewaysCatalogue::jersey);
    scenarios.add(
        "Jersey receives server-sent events",
        FirstUse.queued(GatewaysCatalogue::eventStream, GatewaysCatalogue::sentEvents));
    scenarios.add("Py4J calls an entry point", FirstUse.oneByOne(GatewaysCatalogue::py4j));
    scenarios.add("QuickFIX/J receives messages", FirstUse.queued(GatewaysCatalogue::fix));
    scenarios.add(
        "SSHJ runs a command, as the caller", OwnWork.onEachKindOfThread(GatewaysCatalogue::sshj));
    scenarios.add(
        "UnboundID's server asks an interceptor", FirstUse.oneByOne(GatewaysCatalogue::ldapServer));
    scenarios.add(
        "UnboundID's client calls back",
        FirstUse.queued(
            stage -> directory(stage, new InMemoryOperationInterceptor() {}),
            GatewaysCatalogue::ldapClient));
  }

  private static Sender ftp(Stage stage, Witness witness) throws Exception {
    ListenerFactory listeners = new ListenerFactory();
    listeners.setServerAddress(Loopback.HOST);
    listeners.setPort(0);
    FtpServerFactory servers = new FtpServerFactory();
    servers.addListener("default", listeners.createListener());
    Ftplet ftplet =
        new DefaultFtplet() {
          @Override
          public FtpletResult beforeCommand(FtpSession session, FtpRequest request) {
            witness.see(request.getArgument());
            return FtpletResult.SKIP;
          }
        };
    servers.setFtplets(new HashMap<>(Map.of("trial", ftplet)));
    FtpServer server = servers.createServer();
    server.start();
    stage.atEnd(server::stop);
    Socket client = Loopback.connect(stage, servers.getListener("default").getPort());
    return message -> client.getOutputStream().write(("USER " + message + "\r\n").getBytes(UTF_8));
  }

  private static int smtp(Stage stage) {
    GreenMail server = new GreenMail(new ServerSetup(0, Loopback.HOST, "smtp"));
    server.start();
    stage.atEnd(server::stop);
    return server.getSmtp().getPort();
  }

  private static Sender mail(Stage stage, Witness witness, int port) throws MessagingException {
    Properties settings = new Properties();
    settings.setProperty("mail.smtp.localhost", "trial");
    settings.setProperty("mail.from", "from@trial.invalid");
    Session session = Session.getInstance(settings);
    Transport transport = stage.closing(session.getTransport("smtp"));
    transport.addTransportListener(
        new TransportAdapter() {
          @Override
          public void messageDelivered(TransportEvent event) {
            witness.see(event.getValidSentAddresses()[0].toString().replaceFirst("@.*", ""));
          }
        });
    transport.connect(Loopback.HOST, port, null, null);
    return message -> {
      MimeMessage mail = new MimeMessage(session);
      mail.setText(message);
      transport.sendMessage(mail, InternetAddress.parse(message + "@trial.invalid"));
    };
  }

  private static Script jersey(Stage stage) throws IOException {
    String server = Loopback.webServer(stage);
    Supplier<Client> client = stage.lazy(() -> stage.closing(ClientBuilder.newClient()));
    return turn -> {
      Probe probe = turn.probe();
      Waits.await(
          client
              .get()
              .target(server)
              .request()
              .async()
              .get(
                  new InvocationCallback<String>() {
                    @Override
                    public void completed(String body) {
                      probe.run();
                    }

                    @Override
                    public void failed(Throwable failure) {
                      stage.check(false, failure.toString());
                    }
                  }));
    };
  }

  /** Sends each other request's path to the subscriber of {@code /events}. */
  private static int eventStream(Stage stage) throws IOException {
    CompletableFuture<OutputStream> subscriber = new CompletableFuture<>();
    String server =
        Peers.http(
            stage,
            exchange -> {
              String path = exchange.getRequestURI().getPath().substring(1);
              if (path.equals("events")) {
                exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
                exchange.sendResponseHeaders(200, 0);
                subscriber.complete(exchange.getResponseBody());
                exchange.getResponseBody().flush();
                return;
              }
              try (exchange) {
                Waits.await(subscriber).write(("data: " + path + "\n\n").getBytes(UTF_8));
                Waits.await(subscriber).flush();
                exchange.sendResponseHeaders(204, -1);
              }
            });
    return URI.create("http://" + server).getPort();
  }

  private static Sender sentEvents(Stage stage, Witness witness, int port) {
    Client client = stage.closing(ClientBuilder.newClient());
    SseEventSource source =
        SseEventSource.target(client.target("http://" + Loopback.HOST + ":" + port + "/events"))
            .build();
    source.register(event -> witness.see(event.readData()));
    source.open();
    stage.atEnd(() -> source.close(0, TimeUnit.SECONDS));
    return message -> Loopback.get(port, message);
  }

  private static Sender py4j(Stage stage, Witness witness) throws IOException {
    GatewayServer server =
        new GatewayServer.GatewayServerBuilder(witness)
            .javaAddress(Loopback.anyPort().getAddress())
            .javaPort(0)
            .build();
    server.start();
    stage.atEnd(server::shutdown);
    Socket python = Loopback.connect(stage, server.getListeningPort());
    return message ->
        python.getOutputStream().write(("c\nt\nsee\ns" + message + "\ne\n").getBytes(UTF_8));
  }

  private static Sender fix(Stage stage, Witness witness) throws Exception {
    int port = Peers.freeAddress().getPort();
    var server =
        new ApplicationAdapter() {
          @Override
          public void fromApp(quickfix.Message message, SessionID session) throws FieldNotFound {
            witness.see(message.getString(FIX_TEXT));
          }
        };
    SessionID accepted = new SessionID("FIX.4.4", "server", "client");
    SessionID initiated = new SessionID("FIX.4.4", "client", "server");
    SessionSettings accepting = fixSettings(accepted, "acceptor", port);
    SessionSettings initiating = fixSettings(initiated, "initiator", port);
    for (Connector end :
        List.of(
            new SocketAcceptor(
                server,
                new MemoryStoreFactory(),
                accepting,
                new SLF4JLogFactory(accepting),
                new DefaultMessageFactory()),
            new SocketInitiator(
                new ApplicationAdapter(),
                new MemoryStoreFactory(),
                initiating,
                new SLF4JLogFactory(initiating),
                new DefaultMessageFactory()))) {
      end.start();
      stage.atEnd(() -> end.stop(true));
    }
    Waits.until(quickfix.Session.lookupSession(initiated)::isLoggedOn);
    return text -> {
      var news = new quickfix.Message();
      news.getHeader().setString(FIX_TYPE, "B");
      news.setString(FIX_TEXT, text);
      quickfix.Session.sendToTarget(news, initiated);
    };
  }

  private static SessionSettings fixSettings(SessionID session, String role, int port) {
    SessionSettings settings = new SessionSettings();
    settings.setString(session, "ConnectionType", role);
    settings.setString(session, "SocketAcceptAddress", Loopback.HOST);
    settings.setString(session, "SocketConnectHost", Loopback.HOST);
    settings.setLong(session, "SocketAcceptPort", port);
    settings.setLong(session, "SocketConnectPort", port);
    settings.setLong(session, "HeartBtInt", 30);
    settings.setBool(session, "NonStopSession", true);
    settings.setBool(session, "UseDataDictionary", false);
    return settings;
  }

  private static Script sshj(Stage stage) throws IOException {
    int port = Servers.ssh(stage);
    Supplier<SSHClient> client =
        stage.lazy(
            () -> {
              SSHClient ssh = stage.closing(new SSHClient());
              ssh.addHostKeyVerifier(new PromiscuousVerifier());
              ssh.connect(Loopback.HOST, port);
              ssh.authPassword("trial", "trial");
              return ssh;
            });
    return turn -> {
      try (var session = client.get().startSession()) {
        assertThat(session.exec("trial").getErrorStream().readAllBytes()).isNotEmpty();
      }
      turn.probe().run();
    };
  }

  private static int directory(Stage stage, InMemoryOperationInterceptor interceptor)
      throws LDAPException {
    var settings = new InMemoryDirectoryServerConfig("dc=trial");
    settings.setSchema(null);
    settings.setListenerConfigs(
        InMemoryListenerConfig.createLDAPConfig("trial", Loopback.anyPort().getAddress(), 0, null));
    settings.addInMemoryOperationInterceptor(interceptor);
    InMemoryDirectoryServer server = new InMemoryDirectoryServer(settings);
    server.startListening();
    stage.atEnd(() -> server.shutDown(true));
    return server.getListenPort();
  }

  private static Sender ldapServer(Stage stage, Witness witness) throws LDAPException {
    int port =
        directory(
            stage,
            new InMemoryOperationInterceptor() {
              @Override
              public void processCompareRequest(InMemoryInterceptedCompareRequest request) {
                witness.see(request.getRequest().getAssertionValue());
              }
            });
    LDAPConnection client = stage.closing(new LDAPConnection(Loopback.HOST, port));
    return message -> client.compare("", "objectClass", message);
  }

  private static Sender ldapClient(Stage stage, Witness witness, int port) throws LDAPException {
    LDAPConnection client = stage.closing(new LDAPConnection(Loopback.HOST, port));
    return message ->
        stage.keep(
            client.asyncCompare(
                new CompareRequest("", "objectClass", message),
                (id, result) -> witness.see(message)));
  }
}
