package dev.ambit.libraries.trial.first;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import fi.iki.elonen.NanoHTTPD;
import java.io.IOException;
import java.net.Socket;
import org.apache.mina.core.service.IoHandlerAdapter;
import org.apache.mina.core.session.IoSession;
import org.apache.mina.filter.codec.ProtocolCodecFilter;
import org.apache.mina.filter.codec.textline.TextLineCodecFactory;
import org.apache.mina.filter.executor.ExecutorFilter;
import org.apache.mina.transport.socket.nio.NioSocketAcceptor;
import org.subethamail.smtp.server.SMTPServer;

/** MINA, NanoHTTPD and SubEthaSMTP. */
public final class ServersCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "MINA handles lines on an I/O thread",
        FirstUse.queued((stage, witness) -> mina(stage, witness, false)));
    scenarios.add(
        "MINA handles lines behind an ExecutorFilter",
        FirstUse.queued((stage, witness) -> mina(stage, witness, true)));
    scenarios.add("NanoHTTPD serves requests", FirstUse.oneByOne(ServersCatalogue::nanoHttpd));
    scenarios.add("SubEthaSMTP checks senders", FirstUse.oneByOne(ServersCatalogue::smtp));
  }

  private static Sender mina(Stage stage, Witness witness, boolean pooled) throws IOException {
    NioSocketAcceptor acceptor = new NioSocketAcceptor(1);
    acceptor
        .getFilterChain()
        .addLast("lines", new ProtocolCodecFilter(new TextLineCodecFactory(UTF_8)));
    if (pooled) {
      acceptor.getFilterChain().addLast("pool", new ExecutorFilter(1));
    }
    acceptor.setHandler(
        new IoHandlerAdapter() {
          @Override
          public void messageReceived(IoSession session, Object line) {
            witness.see((String) line);
          }
        });
    acceptor.bind(Loopback.anyPort());
    stage.atEnd(acceptor::dispose);
    Socket socket = Loopback.connect(stage, acceptor.getLocalAddress().getPort());
    return message -> socket.getOutputStream().write((message + "\n").getBytes(UTF_8));
  }

  private static Sender nanoHttpd(Stage stage, Witness witness) throws IOException {
    NanoHTTPD server =
        new NanoHTTPD(Loopback.HOST, 0) {
          @Override
          public Response serve(IHTTPSession session) {
            witness.see(session.getUri().substring(1));
            return newFixedLengthResponse("done");
          }
        };
    server.start(NanoHTTPD.SOCKET_READ_TIMEOUT, false);
    stage.atEnd(server::stop);
    return message -> Loopback.get(server.getListeningPort(), message);
  }

  private static Sender smtp(Stage stage, Witness witness) throws IOException {
    SMTPServer server =
        SMTPServer.port(0)
            .bindAddress(Loopback.anyPort().getAddress())
            .hostName("localhost")
            .fromAddressValidator(
                address -> {
                  witness.see(address.replace("@example.org", ""));
                  return true;
                })
            .build();
    server.start();
    stage.atEnd(server::stop);
    return message -> {
      try (Socket socket = Loopback.connect(stage, server.getPortAllocated())) {
        String dialogue = "HELO localhost\r\nMAIL FROM:<" + message + "@example.org>\r\nQUIT\r\n";
        socket.getOutputStream().write(dialogue.getBytes(UTF_8));
        socket.getInputStream().readAllBytes();
      }
    };
  }
}
