package dev.ambit.libraries.trial.third;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.segment.analytics.Analytics;
import com.segment.analytics.Callback;
import com.segment.analytics.messages.Message;
import com.segment.analytics.messages.TrackMessage;
import com.timgroup.statsd.NonBlockingStatsDClientBuilder;
import com.timgroup.statsd.StatsDClient;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Peers;
import io.sentry.Sentry;
import java.io.IOException;
import java.net.DatagramSocket;
import java.util.function.Supplier;
import org.snmp4j.CommandResponder;
import org.snmp4j.CommandResponderEvent;
import org.snmp4j.CommunityTarget;
import org.snmp4j.PDU;
import org.snmp4j.Snmp;
import org.snmp4j.event.ResponseEvent;
import org.snmp4j.event.ResponseListener;
import org.snmp4j.mp.SnmpConstants;
import org.snmp4j.smi.Address;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.UdpAddress;
import org.snmp4j.smi.VariableBinding;
import org.snmp4j.transport.DefaultUdpTransportMapping;

/** DogStatsD, Segment, Sentry and SNMP4J. */
public final class ReportersCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("DogStatsD sends metrics", ReportersCatalogue::dogStatsD);
    scenarios.add(
        "Segment reports uploads",
        stage -> {
          String collector = Peers.collector(stage);
          return FirstUse.queued((sameStage, witness) -> segment(stage, witness, collector))
              .setUp(stage);
        });
    scenarios.add(
        "Sentry's transport asks its gate",
        stage -> {
          String collector = Peers.collector(stage);
          return FirstUse.oneByOne((sameStage, witness) -> sentry(stage, witness, collector))
              .setUp(stage);
        });
    scenarios.add("SNMP4J receives traps", FirstUse.queued(ReportersCatalogue::traps));
    scenarios.add("SNMP4J reports timeouts", FirstUse.together(ReportersCatalogue::timeouts));
  }

  /** Its workers call no code of the user's, so they can only hold an operation. */
  private static Script dogStatsD(Stage stage) throws IOException {
    DatagramSocket agent = Peers.datagrams(stage);
    agent.setSoTimeout(Peers.PATIENCE_MILLIS);
    Supplier<StatsDClient> client =
        stage.lazy(
            () ->
                stage.closing(
                    new NonBlockingStatsDClientBuilder()
                        .hostname(Loopback.HOST)
                        .port(agent.getLocalPort())
                        .enableTelemetry(false)
                        .originDetectionEnabled(false)
                        .build()));
    return turn -> {
      client.get().recordExecutionTime("checkout", 12);
      assertThat(new String(Peers.receive(agent).getData(), UTF_8)).startsWith("checkout:12|ms");
      turn.probe().run();
    };
  }

  private static Sender segment(Stage stage, Witness witness, String collector) {
    Callback callback =
        new Callback() {
          @Override
          public void success(Message message) {
            witness.see(((TrackMessage) message).event());
          }

          @Override
          public void failure(Message message, Throwable failure) {
            stage.check(false, failure.toString());
          }
        };
    Analytics analytics =
        Analytics.builder("trial")
            .endpoint("http://" + collector)
            .flushQueueSize(1)
            .callback(callback)
            .build();
    stage.atEnd(analytics::shutdown);
    return message -> analytics.enqueue(TrackMessage.builder(message).userId("user"));
  }

  private static Sender sentry(Stage stage, Witness witness, String collector) {
    Sentry.init(
        options -> {
          options.setDsn("http://trial@" + collector + "/1");
          options.setAttachServerName(false);
          options.setSendClientReports(false);
          options.setEnableUncaughtExceptionHandler(false);
          options.setTransportGate(
              () -> {
                witness.seeLatest();
                return true;
              });
        });
    stage.atEnd(Sentry::close);
    return Sentry::captureMessage;
  }

  private static Sender traps(Stage stage, Witness witness) throws IOException {
    DefaultUdpTransportMapping transport = transport();
    Snmp snmp = listening(stage, transport);
    snmp.addCommandResponder(
        new CommandResponder() {
          @Override
          public <A extends Address> void processPdu(CommandResponderEvent<A> event) {
            witness.see(event.getPDU().get(0).getVariable().toString());
          }
        });
    CommunityTarget<UdpAddress> itself = target(transport.getListenAddress().getPort());
    return message -> snmp.send(pdu(PDU.TRAP, message), itself);
  }

  private static Sender timeouts(Stage stage, Witness witness) throws IOException {
    Snmp snmp = listening(stage, transport());
    CommunityTarget<UdpAddress> silent = target(Peers.datagrams(stage).getLocalPort());
    return message ->
        snmp.send(
            pdu(PDU.SET, message),
            silent,
            null,
            new ResponseListener() {
              @Override
              public <A extends Address> void onResponse(ResponseEvent<A> event) {
                snmp.cancel(event.getRequest(), this);
                witness.see(message);
              }
            });
  }

  private static DefaultUdpTransportMapping transport() throws IOException {
    return new DefaultUdpTransportMapping(new UdpAddress(Loopback.anyPort().getAddress(), 0));
  }

  private static Snmp listening(Stage stage, DefaultUdpTransportMapping transport)
      throws IOException {
    Snmp snmp = new Snmp(transport);
    snmp.listen();
    stage.atEnd(snmp::close);
    return snmp;
  }

  private static CommunityTarget<UdpAddress> target(int port) {
    var target =
        new CommunityTarget<>(
            new UdpAddress(Loopback.anyPort().getAddress(), port), new OctetString("trial"));
    target.setVersion(SnmpConstants.version2c);
    target.setTimeout(50);
    target.setRetries(1);
    return target;
  }

  private static PDU pdu(int type, String message) {
    PDU pdu = new PDU();
    pdu.setType(type);
    pdu.add(new VariableBinding(SnmpConstants.sysDescr, new OctetString(message)));
    return pdu;
  }
}
