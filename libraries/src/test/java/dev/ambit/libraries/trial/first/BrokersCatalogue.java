package dev.ambit.libraries.trial.first;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Servers;
import io.moquette.broker.Server;
import io.moquette.interception.AbstractInterceptHandler;
import io.moquette.interception.messages.InterceptSubscribeMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.TransportConnector;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/** ActiveMQ, Moquette and Paho. */
public final class BrokersCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "ActiveMQ calls a listener over TCP", FirstUse.queued(BrokersCatalogue::activeMq));
    scenarios.add(
        "Paho calls a subscriber",
        stage -> {
          Server broker = Servers.mqtt(stage);
          return FirstUse.oneByOne(
                  (sameStage, witness) -> {
                    MqttClient client = paho(stage, broker);
                    client.subscribe(
                        "orders",
                        (topic, message) -> witness.see(new String(message.getPayload(), UTF_8)));
                    return message -> client.publish("orders", message.getBytes(UTF_8), 0, false);
                  })
              .setUp(stage);
        });
    scenarios.add(
        "Moquette tells an interceptor",
        FirstUse.oneByOne(
            (stage, witness) -> {
              Server broker = Servers.mqtt(stage);
              broker.addInterceptHandler(new Interceptor(witness));
              return topic -> {
                try (MqttClient client = connect(broker)) {
                  client.subscribe(topic);
                  client.disconnect();
                }
              };
            }));
  }

  private static Sender activeMq(Stage stage, Witness witness) throws Exception {
    BrokerService broker = new BrokerService();
    broker.setPersistent(false);
    broker.setUseJmx(false);
    broker.setUseShutdownHook(false);
    TransportConnector connector = broker.addConnector("tcp://" + Loopback.HOST + ":0");
    broker.start();
    stage.atEnd(broker::stop);
    int port = connector.getServer().getSocketAddress().getPort();
    var connection =
        stage.closing(
            new ActiveMQConnectionFactory("tcp://" + Loopback.HOST + ":" + port)
                .createConnection());
    Session receiving = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
    receiving
        .createConsumer(receiving.createQueue("orders"))
        .setMessageListener(
            message -> {
              try {
                witness.see(((jakarta.jms.TextMessage) message).getText());
              } catch (JMSException e) {
                throw new AssertionError(e);
              }
            });
    connection.start();
    Session sending = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
    MessageProducer producer = sending.createProducer(sending.createQueue("orders"));
    return message -> producer.send(sending.createTextMessage(message));
  }

  private static MqttClient paho(Stage stage, Server broker) throws MqttException {
    MqttClient client = stage.closing(connect(broker));
    stage.atEnd(client::disconnect);
    return client;
  }

  private static MqttClient connect(Server broker) throws MqttException {
    MqttClient client =
        new MqttClient(
            "tcp://" + Loopback.HOST + ":" + broker.getPort(),
            MqttClient.generateClientId(),
            new MemoryPersistence());
    client.connect();
    return client;
  }

  private static final class Interceptor extends AbstractInterceptHandler {
    private final Witness witness;

    Interceptor(Witness witness) {
      this.witness = witness;
    }

    @Override
    public String getID() {
      return "trial";
    }

    @Override
    public void onSubscribe(InterceptSubscribeMessage message) {
      witness.see(message.getTopicFilter());
    }

    @Override
    public void onSessionLoopError(Throwable error) {
      throw new AssertionError(error);
    }
  }
}
