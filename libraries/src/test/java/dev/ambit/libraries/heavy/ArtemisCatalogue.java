package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.testing.Daemons;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** Artemis's JMS client, on an embedded broker that it reaches through a socket. */
public final class ArtemisCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "the completion listener of a send",
        stage -> {
          String url = broker(stage);
          return Calls.overlapping(
              stage,
              () -> {
                JMSContext session = connect(stage, url);
                return turn ->
                    session
                        .createProducer()
                        .setAsync(new Sent(turn.probe()))
                        .send(session.createQueue("orders"), "order");
              });
        });
    scenarios.add(
        "a message listener",
        stage -> {
          String url = broker(stage);
          return Calls.overlapping(
              stage,
              () -> {
                Probes heard = new Probes();
                JMSContext receiving = connect(stage, url);
                receiving
                    .createConsumer(receiving.createQueue("news"))
                    .setMessageListener(message -> heard.run(textOf(message)));
                JMSContext sending = connect(stage, url);
                return turn ->
                    sending
                        .createProducer()
                        .send(sending.createQueue("news"), heard.name(turn.rootProbe()));
              });
        });
  }

  private static String textOf(Message message) {
    try {
      return message.getBody(String.class);
    } catch (jakarta.jms.JMSException e) {
      throw new AssertionError(e);
    }
  }

  private static JMSContext connect(Stage stage, String url) {
    var factory =
        stage.closing(new ActiveMQConnectionFactory(url + "?confirmationWindowSize=1024"));
    return stage.closing(factory.createContext());
  }

  private static String broker(Stage stage) throws Exception {
    String url = "tcp://" + Loopback.HOST + ":" + Daemons.freePort();
    EmbeddedActiveMQ broker =
        new EmbeddedActiveMQ()
            .setConfiguration(
                new ConfigurationImpl()
                    .setPersistenceEnabled(false)
                    .setSecurityEnabled(false)
                    .setJMXManagementEnabled(false)
                    .addAcceptorConfiguration("loopback", url))
            .start();
    stage.atEnd(broker::stop);
    return url;
  }

  private record Sent(Probe probe) implements CompletionListener {
    @Override
    public void onCompletion(Message message) {
      probe.run();
    }

    @Override
    public void onException(Message message, Exception failure) {}
  }
}
