package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import io.rsocket.RSocket;
import io.rsocket.SocketAcceptor;
import io.rsocket.core.RSocketConnector;
import io.rsocket.core.RSocketServer;
import io.rsocket.transport.netty.client.TcpClientTransport;
import io.rsocket.transport.netty.server.CloseableChannel;
import io.rsocket.transport.netty.server.TcpServerTransport;
import io.rsocket.util.DefaultPayload;
import reactor.core.publisher.Flux;

/** RSocket over TCP, on one connection that carries everyone's streams in both directions. */
public final class RsocketCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a requester's subscriber, and the responders at both ends",
        stage -> Calls.overlapping(stage, () -> connect(stage)));
  }

  private static Script connect(Stage stage) {
    Probes responders = new Probes();
    // The server passes each request back to the client's responder.
    SocketAcceptor relay =
        (setup, client) ->
            SocketAcceptor.forRequestStream(
                    request -> {
                      responders.run(request.getDataUtf8());
                      return client.requestStream(request);
                    })
                .accept(setup, client);
    SocketAcceptor responder =
        SocketAcceptor.forRequestStream(
            request -> {
              responders.run(request.getDataUtf8());
              return Flux.just("one", "two").map(DefaultPayload::create);
            });
    CloseableChannel server =
        RSocketServer.create(relay).bindNow(TcpServerTransport.create(Loopback.HOST, 0));
    stage.atEnd(server::dispose);
    RSocket client =
        Waits.await(
            RSocketConnector.create()
                .acceptor(responder)
                .connect(TcpClientTransport.create(Loopback.HOST, server.address().getPort()))
                .toFuture());
    stage.atEnd(client::dispose);
    return turn -> {
      Probe probe = turn.probe(3);
      client
          .requestStream(DefaultPayload.create(responders.name(turn.rootProbe(2))))
          .subscribe(item -> probe.run(), null, probe);
    };
  }
}
