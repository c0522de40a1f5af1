package dev.ambit.libraries.trial.third;

import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryonet.Client;
import com.esotericsoftware.kryonet.Connection;
import com.esotericsoftware.kryonet.Listener;
import com.esotericsoftware.kryonet.Server;
import com.netflix.hystrix.Hystrix;
import com.netflix.hystrix.HystrixCommand;
import com.netflix.hystrix.HystrixCommandGroupKey;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Flaky;
import dev.ambit.libraries.trial.OwnWork;
import dev.ambit.libraries.trial.Peers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.thrift.TException;
import org.apache.thrift.TProcessor;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.server.TThreadedSelectorServer;
import org.apache.thrift.transport.TNonblockingServerSocket;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.springframework.retry.support.RetryTemplate;

/** Hystrix, KryoNet, LSP4J, Spring Retry and Thrift. */
public final class CallsCatalogue implements Catalogue {
  /** What each end of an LSP4J connection offers. */
  public interface Echo {
    @JsonRequest
    CompletableFuture<String> echo(String message);
  }

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Hystrix runs a command, as the caller",
        OwnWork.onEachKindOfThread(
            stage -> {
              stage.atEnd(Hystrix::reset);
              return turn -> assertThat(new Command(turn.probe()).execute()).isTrue();
            }));
    scenarios.add(
        "KryoNet's server receives",
        FirstUse.queued((stage, witness) -> kryoNet(stage, witness, listener -> listener)));
    scenarios.add(
        "KryoNet's threaded listener receives",
        FirstUse.queued(
            (stage, witness) -> kryoNet(stage, witness, Listener.ThreadedListener::new)));
    scenarios.add(
        "LSP4J serves requests",
        FirstUse.queued(
            (stage, witness) -> {
              Echo remote = lsp4j(stage, witness::see);
              return message -> stage.keep(remote.echo(message));
            }));
    scenarios.add(
        "LSP4J completes the caller's stage",
        stage -> {
          Supplier<Echo> remote = stage.lazy(() -> lsp4j(stage, message -> {}));
          return turn -> Waits.await(remote.get().echo("hello").thenApply(turn.probe()::pass));
        });
    scenarios.add(
        "Spring Retry retries in place, as the caller",
        OwnWork.onEachKindOfThread(
            stage -> {
              Supplier<RetryTemplate> retry =
                  stage.lazy(() -> RetryTemplate.builder().maxAttempts(3).fixedBackoff(10).build());
              return turn -> {
                Flaky call = new Flaky(turn);
                retry.get().execute(context -> call.get());
              };
            }));
    scenarios.add(
        "Thrift's thread pool server receives",
        FirstUse.queued(
            (stage, witness) -> {
              TServerSocket socket = new TServerSocket(Loopback.anyPort());
              serve(
                  stage,
                  new TThreadPoolServer(
                      new TThreadPoolServer.Args(socket).processor(processor(witness))));
              return thriftClient(
                  stage, new TSocket(Loopback.HOST, socket.getServerSocket().getLocalPort()));
            }));
    scenarios.add(
        "Thrift's selector server receives",
        FirstUse.queued(
            (stage, witness) -> {
              TNonblockingServerSocket socket = new TNonblockingServerSocket(Loopback.anyPort());
              serve(
                  stage,
                  new TThreadedSelectorServer(
                      new TThreadedSelectorServer.Args(socket).processor(processor(witness))));
              return thriftClient(
                  stage, new TFramedTransport(new TSocket(Loopback.HOST, socket.getPort())));
            }));
  }

  private static Sender kryoNet(Stage stage, Witness witness, UnaryOperator<Listener> wrapper)
      throws IOException {
    Server server = new Server();
    server.addListener(
        wrapper.apply(
            new Listener() {
              @Override
              public void received(Connection connection, Object object) {
                if (object instanceof String message) {
                  witness.see(message);
                }
              }
            }));
    InetSocketAddress address = Peers.freeAddress();
    server.start();
    stage.atEnd(server::stop);
    server.bind(address, null);
    Client client = new Client();
    client.start();
    stage.atEnd(client::stop);
    client.connect(Peers.PATIENCE_MILLIS, Loopback.HOST, address.getPort());
    return client::sendTCP;
  }

  private static Echo lsp4j(Stage stage, Consumer<String> messages) throws IOException {
    Echo service =
        message -> {
          messages.accept(message);
          return CompletableFuture.completedFuture(message);
        };
    try (ServerSocket listener = Peers.listener()) {
      Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
      launch(stage, service, listener.accept());
      return launch(stage, service, client);
    }
  }

  private static Echo launch(Stage stage, Echo service, Socket socket) throws IOException {
    Launcher<Echo> launcher =
        Launcher.createLauncher(
            service, Echo.class, socket.getInputStream(), socket.getOutputStream());
    Future<Void> listening = launcher.startListening();
    stage.closing(socket);
    stage.atEnd(() -> listening.cancel(true));
    return launcher.getRemoteProxy();
  }

  private static TProcessor processor(Witness witness) {
    return (in, out) -> witness.see(in.readString());
  }

  private static void serve(Stage stage, TServer server) {
    new Thread(server::serve).start();
    stage.atEnd(server::stop);
    Waits.until(server::isServing);
  }

  private static Sender thriftClient(Stage stage, TTransport transport) throws TException {
    stage.closing(transport).open();
    TBinaryProtocol protocol = new TBinaryProtocol(transport);
    return message -> {
      protocol.writeString(message);
      transport.flush();
    };
  }

  private static final class Command extends HystrixCommand<Boolean> {
    private final Probe probe;

    Command(Probe probe) {
      super(HystrixCommandGroupKey.Factory.asKey("trial"), Peers.PATIENCE_MILLIS);
      this.probe = probe;
    }

    @Override
    protected Boolean run() {
      return probe.pass(true);
    }
  }
}
