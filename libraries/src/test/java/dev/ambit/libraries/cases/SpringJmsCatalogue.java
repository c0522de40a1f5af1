package dev.ambit.libraries.cases;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.TextMessage;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;

/** Spring's JMS container, started by a request, on a broker in the same JVM. */
public final class SpringJmsCatalogue implements Catalogue {
  private static final AtomicInteger BROKERS = new AtomicInteger();

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("invokers on threads of their own", stage -> listen(stage, container -> {}));
    scenarios.add(
        "invokers that are long tasks of a pool",
        stage -> {
          Executor pool = stage.executor(Executors.newCachedThreadPool());
          return listen(stage, container -> container.setTaskExecutor(pool));
        });
    scenarios.add(
        "invokers that submit themselves again after each message",
        stage -> {
          Executor pool = stage.executor(Executors.newCachedThreadPool());
          return listen(
              stage,
              container -> {
                container.setTaskExecutor(pool);
                container.setMaxMessagesPerTask(1);
              });
        });
  }

  private static Script listen(Stage stage, Consumer<DefaultMessageListenerContainer> settings)
      throws Exception {
    Witness witness = new Witness(stage);
    ConnectionFactory connections = broker(stage);
    DefaultMessageListenerContainer container = new DefaultMessageListenerContainer();
    container.setConnectionFactory(connections);
    container.setDestinationName("orders");
    container.setReceiveTimeout(50);
    SessionAwareMessageListener<TextMessage> listener =
        (message, session) -> witness.see(message.getText());
    container.setMessageListener(listener);
    settings.accept(container);
    stage.atEnd(container::shutdown);
    JmsTemplate template = new JmsTemplate(connections);
    return witness.queued(
        message -> {
          if (!container.isRunning()) {
            container.afterPropertiesSet();
            container.start();
          }
          template.convertAndSend("orders", message);
        });
  }

  private static ConnectionFactory broker(Stage stage) throws Exception {
    BrokerService broker = new BrokerService();
    broker.setBrokerName("cases" + BROKERS.incrementAndGet());
    broker.setPersistent(false);
    broker.setUseJmx(false);
    broker.setUseShutdownHook(false);
    broker.setAdvisorySupport(false);
    broker.start();
    stage.atEnd(broker::stop);
    return new ActiveMQConnectionFactory("vm://" + broker.getBrokerName() + "?create=false");
  }
}
