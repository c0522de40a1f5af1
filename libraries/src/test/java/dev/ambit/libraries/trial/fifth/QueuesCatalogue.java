package dev.ambit.libraries.trial.fifth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hivemq.client.mqtt.mqtt3.Mqtt3AsyncClient;
import com.hivemq.client.mqtt.mqtt3.Mqtt3Client;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Scratch;
import dev.ambit.libraries.trial.Servers;
import dev.ambit.testing.Jdk;
import io.aeron.Aeron;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Executors;
import org.agrona.concurrent.SleepingMillisIdleStrategy;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.client.ClientSessionFactory;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.axonframework.commandhandling.AsynchronousCommandBus;
import org.axonframework.commandhandling.GenericCommandMessage;
import org.axonframework.eventhandling.EventMessageHandler;
import org.axonframework.eventhandling.GenericEventMessage;
import org.axonframework.eventhandling.SimpleEventBus;
import org.axonframework.eventhandling.SimpleEventHandlerInvoker;
import org.axonframework.eventhandling.SubscribingEventProcessor;
import org.axonframework.eventhandling.async.AsynchronousEventProcessingStrategy;
import org.axonframework.eventhandling.async.SequentialPolicy;

/** Aeron, Artemis, Axon, and the clients of HiveMQ and RabbitMQ. */
public final class QueuesCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Aeron announces publishers", FirstUse.oneByOne(QueuesCatalogue::aeron));
    scenarios.add("Artemis calls a handler", FirstUse.queued(QueuesCatalogue::artemis));
    scenarios.add("Axon handles events in sequence", FirstUse.queued(QueuesCatalogue::events));
    scenarios.add("Axon handles commands", FirstUse.queued(QueuesCatalogue::commands));
    scenarios.add(
        "HiveMQ's client calls a subscriber",
        FirstUse.queued(stage -> Servers.mqtt(stage).getPort(), QueuesCatalogue::hiveMq));
    scenarios.add(
        "RabbitMQ's client calls a consumer",
        FirstUse.queued(Amqp::broker, QueuesCatalogue::rabbitMq));
  }

  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of(
        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
        "--add-opens=java.base/java.util.zip=ALL-UNNAMED");
  }

  private static Sender aeron(Stage stage, Witness witness) throws IOException {
    String directory = Scratch.directory(stage).resolve("aeron").toString();
    stage.closing(
        MediaDriver.launch(
            new MediaDriver.Context()
                .aeronDirectoryName(directory)
                .threadingMode(ThreadingMode.SHARED)
                .sharedIdleStrategy(new SleepingMillisIdleStrategy())
                .ipcTermBufferLength(1 << 16)));
    Aeron aeron = stage.closing(Aeron.connect(new Aeron.Context().aeronDirectoryName(directory)));
    stage.closing(aeron.addSubscription("aeron:ipc", 1, image -> witness.seeLatest(), image -> {}));
    return message -> stage.closing(aeron.addExclusivePublication("aeron:ipc", 1));
  }

  private static Sender artemis(Stage stage, Witness witness) throws Exception {
    var settings = new ConfigurationImpl();
    settings.setBrokerInstance(Scratch.directory(stage).toFile());
    settings
        .setPersistenceEnabled(false)
        .setSecurityEnabled(false)
        .setJMXManagementEnabled(false)
        .addAcceptorConfiguration("in-vm", "vm://0");
    EmbeddedActiveMQ broker = new EmbeddedActiveMQ().setConfiguration(settings).start();
    stage.atEnd(broker::stop);
    ClientSessionFactory sessions =
        stage.closing(
            stage.closing(ActiveMQClient.createServerLocator("vm://0")).createSessionFactory());
    ClientSession receiving = stage.closing(sessions.createSession());
    receiving.createQueue(QueueConfiguration.of("trial").setDurable(false));
    receiving
        .createConsumer("trial")
        .setMessageHandler(message -> witness.see(message.getStringProperty("text")));
    receiving.start();
    ClientSession sending = stage.closing(sessions.createSession());
    ClientProducer producer = sending.createProducer("trial");
    return message ->
        producer.send(sending.createMessage(false).putStringProperty("text", message));
  }

  private static Sender events(Stage stage, Witness witness) {
    SimpleEventBus bus = SimpleEventBus.builder().build();
    EventMessageHandler handler =
        event -> {
          witness.see((String) event.getPayload());
          return true;
        };
    SubscribingEventProcessor processor =
        SubscribingEventProcessor.builder()
            .name("trial")
            .messageSource(bus)
            .eventHandlerInvoker(SimpleEventHandlerInvoker.builder().eventHandlers(handler).build())
            .processingStrategy(
                new AsynchronousEventProcessingStrategy(
                    stage.executor(Executors.newFixedThreadPool(2)), new SequentialPolicy()))
            .build();
    processor.start();
    stage.atEnd(processor::shutDown);
    return message -> bus.publish(new GenericEventMessage<>(message));
  }

  private static Sender commands(Stage stage, Witness witness) {
    AsynchronousCommandBus bus = AsynchronousCommandBus.builder().build();
    stage.atEnd(bus::shutdown);
    bus.subscribe(
        String.class.getName(),
        command -> {
          witness.see((String) command.getPayload());
          return true;
        });
    return message -> bus.dispatch(GenericCommandMessage.asCommandMessage(message));
  }

  private static Sender hiveMq(Stage stage, Witness witness, int port) {
    Mqtt3AsyncClient client =
        Mqtt3Client.builder()
            .identifier("trial")
            .serverAddress(new InetSocketAddress(Loopback.anyPort().getAddress(), port))
            .buildAsync();
    Waits.await(client.connect());
    stage.atEnd(() -> Waits.await(client.disconnect()));
    Waits.await(
        client
            .subscribeWith()
            .topicFilter("trial")
            .callback(it -> witness.see(new String(it.getPayloadAsBytes(), UTF_8)))
            .send());
    return message ->
        stage.keep(client.publishWith().topic("trial").payload(message.getBytes(UTF_8)).send());
  }

  private static Sender rabbitMq(Stage stage, Witness witness, int port) throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost(Loopback.HOST);
    factory.setPort(port);
    Connection connection = stage.closing(factory.newConnection());
    Channel channel = connection.createChannel();
    channel.basicConsume(
        "trial",
        true,
        (tag, delivery) -> witness.see(new String(delivery.getBody(), UTF_8)),
        tag -> {});
    return message -> channel.basicPublish("", "trial", null, message.getBytes(UTF_8));
  }
}
