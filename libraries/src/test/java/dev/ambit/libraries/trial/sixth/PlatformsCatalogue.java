package dev.ambit.libraries.trial.sixth;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.libraries.trial.Scratch;
import dev.ambit.testing.Jdk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.retry.RetryPolicies;
import org.apache.hadoop.ipc.Client;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.event.AbstractEvent;
import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteCache;
import org.apache.ignite.Ignition;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.logger.NullLogger;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.apache.ignite.spi.discovery.tcp.ipfinder.vm.TcpDiscoveryVmIpFinder;
import org.flowable.engine.ProcessEngine;
import org.flowable.engine.impl.cfg.StandaloneInMemProcessEngineConfiguration;

/** Flowable, Hadoop and Ignite. */
public final class PlatformsCatalogue implements Catalogue {
  private static final String PROCESS =
      """
      <definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
          xmlns:flowable="http://flowable.org/bpmn" targetNamespace="trial">
        <process id="trial">
          <startEvent id="start"/>
          <sequenceFlow sourceRef="start" targetRef="work"/>
          <serviceTask id="work" flowable:async="true" flowable:expression="${witness.see(text)}"/>
        </process>
      </definitions>
      """;

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Flowable runs asynchronous tasks", FirstUse.queued(PlatformsCatalogue::flowable));
    scenarios.add("Hadoop serves remote calls", FirstUse.oneByOne(PlatformsCatalogue::hadoop));
    scenarios.add("Hadoop dispatches YARN's events", FirstUse.queued(PlatformsCatalogue::yarn));
    scenarios.add("Ignite runs compute jobs", FirstUse.queued(PlatformsCatalogue::compute));
    scenarios.add("Ignite tells a future's listener, as the caller", PlatformsCatalogue::cache);
  }

  @Override
  public List<String> jvmOptions(Jdk jdk) {
    List<String> options = new ArrayList<>();
    options.add("-DIGNITE_UPDATE_NOTIFIER=false");
    options.add("-DIGNITE_NO_ASCII=true");
    Stream.of(
            "java.io",
            "java.lang",
            "java.lang.invoke",
            "java.nio",
            "java.util",
            "jdk.internal.access",
            "jdk.internal.misc",
            "sun.nio.ch")
        .forEach(name -> options.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    return options;
  }

  private static Sender flowable(Stage stage, Witness witness) {
    var settings = new StandaloneInMemProcessEngineConfiguration();
    settings.setBeans(new HashMap<>(Map.of("witness", witness)));
    settings.setDisableIdmEngine(true);
    settings.setDisableEventRegistry(true);
    settings.setAsyncExecutorActivate(true);
    ProcessEngine engine = settings.buildProcessEngine();
    stage.atEnd(engine::close);
    engine
        .getRepositoryService()
        .createDeployment()
        .addString("trial.bpmn20.xml", PROCESS)
        .deploy();
    return message ->
        engine.getRuntimeService().startProcessInstanceByKey("trial", Map.of("text", message));
  }

  private static Sender hadoop(Stage stage, Witness witness) throws IOException {
    Configuration settings = new Configuration();
    Server server =
        new Server(Loopback.HOST, 0, Text.class, 1, settings) {
          @Override
          public Writable call(RPC.RpcKind kind, String protocol, Writable request, long time) {
            witness.see(request.toString());
            return request;
          }
        };
    server.start();
    stage.atEnd(server::stop);
    Client client = stage.closing(new Client(Text.class, settings));
    var connection =
        new Client.ConnectionId(
            server.getListenerAddress(),
            null,
            UserGroupInformation.createRemoteUser("trial"),
            Peers.PATIENCE_MILLIS,
            RetryPolicies.TRY_ONCE_THEN_FAIL,
            settings);
    return message ->
        client.call(RPC.RpcKind.RPC_BUILTIN, new Text(message), connection, new AtomicBoolean());
  }

  private enum Kind {
    NOTE
  }

  private static final class Note extends AbstractEvent<Kind> {
    final String message;

    Note(String message) {
      super(Kind.NOTE);
      this.message = message;
    }
  }

  private static Sender yarn(Stage stage, Witness witness) {
    AsyncDispatcher dispatcher = stage.closing(new AsyncDispatcher());
    EventHandler<Note> handler = note -> witness.see(note.message);
    dispatcher.register(Kind.class, handler);
    dispatcher.init(new Configuration());
    dispatcher.start();
    return message -> dispatcher.getEventHandler().handle(new Note(message));
  }

  private static Ignite ignite(Stage stage) throws IOException {
    int port = Peers.freeAddress().getPort();
    return stage.closing(
        Ignition.start(
            new IgniteConfiguration()
                .setIgniteInstanceName("trial" + port)
                .setLocalHost(Loopback.HOST)
                .setWorkDirectory(Scratch.directory(stage).toString())
                .setGridLogger(new NullLogger())
                .setConnectorConfiguration(null)
                .setClientConnectorConfiguration(null)
                .setPublicThreadPoolSize(1)
                .setCommunicationSpi(
                    new TcpCommunicationSpi().setLocalPort(Peers.freeAddress().getPort()))
                .setDiscoverySpi(
                    new TcpDiscoverySpi()
                        .setLocalPort(port)
                        .setLocalPortRange(0)
                        .setIpFinder(
                            new TcpDiscoveryVmIpFinder()
                                .setAddresses(List.of(Loopback.HOST + ":" + port))))));
  }

  private static Sender compute(Stage stage, Witness witness) throws IOException {
    NamedCallbacks.reportTo(witness);
    Ignite ignite = ignite(stage);
    return message -> ignite.compute().runAsync(() -> NamedCallbacks.see(message));
  }

  private static Script cache(Stage stage) {
    Supplier<IgniteCache<String, String>> cache =
        stage.lazy(() -> ignite(stage).getOrCreateCache("trial"));
    Script put =
        turn -> {
          Probe probe = turn.probe();
          cache.get().putAsync("key", turn.name()).listen(done -> probe.run());
        };
    return turn -> {
      put.play(turn);
      turn.asOther(put);
    };
  }
}
