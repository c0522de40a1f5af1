package com.example.depot;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.TextMessage;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.jspecify.annotations.Nullable;
import org.springframework.context.Lifecycle;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.AbstractMessageListenerContainer;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;
import org.springframework.jms.listener.SimpleMessageListenerContainer;

/** Both of Spring's JMS containers, on an ActiveMQ broker that opens no port. */
public final class JmsDepot extends Depot {
  private final ConnectionFactory connections;
  private final JmsTemplate template;
  private final AbstractMessageListenerContainer container;

  private JmsDepot(String queue, AbstractMessageListenerContainer container) {
    super(queue);
    this.container = container;
    ActiveMQConnectionFactory broker = new ActiveMQConnectionFactory("vm://depot?create=false");
    broker.getRedeliveryPolicy().setInitialRedeliveryDelay(0);
    broker.getPrefetchPolicy().setQueuePrefetch(1);
    connections = broker;
    template = new JmsTemplate(new CachingConnectionFactory(broker));
    template.setReceiveTimeout(100);
  }

  public static void main(String[] arguments) {
    exitAfter(
        () -> {
          BrokerService broker = new BrokerService();
          broker.setBrokerName("depot");
          broker.setPersistent(false);
          broker.setUseJmx(false);
          broker.setUseShutdownHook(false);
          broker.setAdvisorySupport(false);
          broker.start();
          int readings = 220 * 3 + 20;
          new JmsDepot("default", new DefaultMessageListenerContainer()).run(readings);
          new JmsDepot("simple", new SimpleMessageListenerContainer()).run(readings);
        });
  }

  @Override
  void send(String id) {
    template.convertAndSend(queue, id);
  }

  @Override
  Lifecycle container() {
    SessionAwareMessageListener<TextMessage> listener =
        (message, session) -> {
          String label = begin(message.getText(), message.getJMSRedelivered());
          fanOut(label);
          failEveryTenthOnce(label);
        };
    container.setConnectionFactory(connections);
    container.setDestinationName(queue);
    container.setSessionTransacted(true);
    // The default container begins with one consumer, and adds the rest during deliveries.
    container.setConcurrency("1-8");
    container.setObservationRegistry(observations);
    container.setMessageListener(listener);
    container.setErrorHandler(this::handle);
    if (container instanceof DefaultMessageListenerContainer polling) {
      polling.setReceiveTimeout(50);
    }
    container.afterPropertiesSet();
    return container;
  }

  @Override
  @Nullable Object closeAndPoll(Lifecycle stopped) {
    container.shutdown();
    return template.receiveAndConvert(queue);
  }
}
