package dev.ambit.libraries.trial.third;

import ca.uhn.hl7v2.DefaultHapiContext;
import ca.uhn.hl7v2.HL7Exception;
import ca.uhn.hl7v2.HapiContext;
import ca.uhn.hl7v2.app.HL7Service;
import ca.uhn.hl7v2.app.Initiator;
import ca.uhn.hl7v2.model.Message;
import ca.uhn.hl7v2.parser.GenericModelClassFactory;
import ca.uhn.hl7v2.protocol.ReceivingApplication;
import ca.uhn.hl7v2.util.StandardSocketFactory;
import ca.uhn.hl7v2.util.Terser;
import ca.uhn.hl7v2.util.idgenerator.InMemoryIDGenerator;
import com.icegreen.greenmail.user.GreenMailUser;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.GreenMailUtil;
import com.icegreen.greenmail.util.ServerSetup;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Peers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.http.impl.bootstrap.HttpServer;
import org.apache.http.impl.bootstrap.ServerBootstrap;
import org.simpleframework.http.core.Container;
import org.simpleframework.http.core.ContainerSocketProcessor;
import org.simpleframework.transport.connect.SocketConnection;

/** GreenMail, HAPI, HttpCore's classic server and Simple. */
public final class ListenersCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("GreenMail delivers mail", FirstUse.oneByOne(ListenersCatalogue::greenMail));
    scenarios.add("HAPI's server receives", FirstUse.oneByOne(ListenersCatalogue::hapi));
    scenarios.add("HttpCore serves requests", FirstUse.oneByOne(ListenersCatalogue::httpCore));
    scenarios.add("Simple serves requests", FirstUse.oneByOne(ListenersCatalogue::simple));
  }

  private static Sender greenMail(Stage stage, Witness witness) {
    ServerSetup setup = new ServerSetup(0, Loopback.HOST, ServerSetup.PROTOCOL_SMTP);
    setup.setServerStartupTimeout(Peers.PATIENCE_MILLIS);
    GreenMail server = new GreenMail(setup);
    server.start();
    stage.atEnd(server::stop);
    GreenMailUser inbox = server.setUser("inbox@shop.test", "trial");
    server
        .getUserManager()
        .setMessageDeliveryHandler(
            (mail, recipient) -> {
              witness.see(recipient.getUser());
              return inbox;
            });
    return message ->
        GreenMailUtil.sendTextEmail(
            message + "@shop.test",
            "sales@shop.test",
            "Receipt",
            "Thanks",
            server.getSmtp().getServerSetup());
  }

  private static Sender hapi(Stage stage, Witness witness) throws Exception {
    // HAPI has no setting for the address that it binds.
    ServerSocket listener =
        new ServerSocket() {
          @Override
          public void bind(SocketAddress ignored, int backlog) throws IOException {
            super.bind(Loopback.anyPort(), backlog);
          }
        };
    HapiContext context = stage.closing(new DefaultHapiContext(new GenericModelClassFactory()));
    context.getParserConfiguration().setIdGenerator(new InMemoryIDGenerator());
    context.setSocketFactory(
        new StandardSocketFactory() {
          @Override
          public ServerSocket createServerSocket() {
            return listener;
          }
        });
    HL7Service server = context.newServer(0, false);
    server.registerApplication(new Admissions(witness));
    server.startAndWait();
    stage.atEnd(server::stop);
    Waits.until(listener::isBound);
    Initiator client =
        stage
            .closing(context.newClient(Loopback.HOST, listener.getLocalPort(), false))
            .getInitiator();
    return message ->
        client.sendAndReceive(
            context
                .getPipeParser()
                .parse("MSH|^~\\&|||||20240101||ADT^A01|" + message + "|P|2.5\r"));
  }

  private static Sender httpCore(Stage stage, Witness witness) throws IOException {
    HttpServer server =
        ServerBootstrap.bootstrap()
            .setLocalAddress(Loopback.anyPort().getAddress())
            .registerHandler(
                "*",
                (request, response, context) ->
                    witness.see(request.getRequestLine().getUri().substring(1)))
            .create();
    server.start();
    stage.atEnd(() -> server.shutdown(0, TimeUnit.SECONDS));
    return message -> Loopback.get(server.getLocalPort(), message);
  }

  private static Sender simple(Stage stage, Witness witness) throws IOException {
    Container container =
        (request, response) -> {
          witness.see(request.getTarget().substring(1));
          try {
            response.close();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    SocketConnection server =
        stage.closing(new SocketConnection(new ContainerSocketProcessor(container)));
    int port = ((InetSocketAddress) server.connect(Loopback.anyPort())).getPort();
    return message -> Loopback.get(port, message);
  }

  private record Admissions(Witness witness) implements ReceivingApplication<Message> {
    @Override
    public Message processMessage(Message message, Map<String, Object> metadata)
        throws HL7Exception {
      witness.see(new Terser(message).get("/MSH-10"));
      try {
        return message.generateACK();
      } catch (IOException e) {
        throw new HL7Exception(e);
      }
    }

    @Override
    public boolean canProcess(Message message) {
      return true;
    }
  }
}
