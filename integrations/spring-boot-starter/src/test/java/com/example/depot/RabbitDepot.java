package com.example.depot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.rabbit.config.AbstractRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.config.DirectRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.config.SimpleRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.MethodRabbitListenerEndpoint;
import org.springframework.context.Lifecycle;
import org.springframework.messaging.handler.annotation.support.DefaultMessageHandlerMethodFactory;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;

/**
 * Both of Spring's RabbitMQ containers, on the broker at the loopback address and {@code
 * broker.port}.
 */
public final class RabbitDepot extends Depot {
  private final CachingConnectionFactory connections;
  private final RabbitTemplate template;
  private final String method;
  private final AbstractRabbitListenerContainerFactory<?> containers;

  private RabbitDepot(
      int port, String queue, String method, AbstractRabbitListenerContainerFactory<?> containers) {
    super(queue);
    this.method = method;
    this.containers = containers;
    connections = new CachingConnectionFactory("127.0.0.1", port);
    template = new RabbitTemplate(connections);
    new RabbitAdmin(connections).declareQueue(new Queue(queue, false));
  }

  public static void main(String[] arguments) {
    exitAfter(
        () -> {
          int port = Integer.getInteger("broker.port");
          new RabbitDepot(port, "simple", "plain", simple(8)).run(220 * 3 + 20);
          new RabbitDepot(port, "direct", "plain", direct()).run(220 * 3 + 20);
          new RabbitDepot(port, "future", "future", simple(8)).run(220 + 20);
          new RabbitDepot(port, "mono", "mono", direct()).run(220 + 20);
          SimpleRabbitListenerContainerFactory pairs = simple(1);
          pairs.setConsumerBatchEnabled(true);
          pairs.setBatchListener(true);
          pairs.setBatchSize(2);
          new RabbitDepot(port, "batch", "batch", pairs).run(200);
        });
  }

  private static SimpleRabbitListenerContainerFactory simple(int consumers) {
    SimpleRabbitListenerContainerFactory containers = new SimpleRabbitListenerContainerFactory();
    containers.setConcurrentConsumers(consumers);
    return containers;
  }

  private static DirectRabbitListenerContainerFactory direct() {
    DirectRabbitListenerContainerFactory containers = new DirectRabbitListenerContainerFactory();
    containers.setConsumersPerQueue(8);
    return containers;
  }

  public void plain(Message message) {
    String label = begin(message);
    fanOut(label);
    failEveryTenthOnce(label);
  }

  /** Nothing but the result keeps this delivery's operation open. */
  public CompletableFuture<Void> future(Message message) {
    String label = begin(message);
    return allDelivered.thenRun(
        () -> {
          read(label);
          failEveryTenthOnce(label);
        });
  }

  public Mono<Void> mono(Message message) {
    return Mono.fromFuture(future(message));
  }

  public Mono<Void> batch(List<Message> pair) {
    String label = begin(pair.get(0));
    return Mono.fromFuture(allDelivered.thenRun(() -> read(label)));
  }

  private String begin(Message message) {
    return begin(
        new String(message.getBody(), UTF_8),
        Boolean.TRUE.equals(message.getMessageProperties().getRedelivered()));
  }

  @Override
  void send(String id) {
    template.convertAndSend(queue, id);
    if (method.equals("batch")) {
      template.convertAndSend(queue, id);
    }
  }

  @Override
  Lifecycle container() {
    DefaultMessageHandlerMethodFactory methods = new DefaultMessageHandlerMethodFactory();
    methods.afterPropertiesSet();
    MethodRabbitListenerEndpoint endpoint = new MethodRabbitListenerEndpoint();
    endpoint.setId(queue);
    endpoint.setQueueNames(queue);
    endpoint.setBean(this);
    endpoint.setMethod(ClassUtils.getMethod(getClass(), method, (Class<?>[]) null));
    endpoint.setMessageHandlerMethodFactory(methods);
    if (!method.equals("plain")) {
      endpoint.setAckMode(AcknowledgeMode.MANUAL);
      endpoint.setErrorHandler(
          (message, channel, converted, failure) -> {
            handle(failure);
            throw failure;
          });
    }
    containers.setConnectionFactory(connections);
    containers.setErrorHandler(this::handle);
    containers.setObservationEnabled(true);
    containers.setPrefetchCount(method.equals("plain") ? 1 : 2 * MESSAGES);
    AbstractMessageListenerContainer container = containers.createListenerContainer(endpoint);
    container.setApplicationContext(context);
    container.afterPropertiesSet();
    return container;
  }

  @Override
  @Nullable Object closeAndPoll(Lifecycle stopped) {
    // The broker takes back what a closed connection has not acknowledged.
    connections.resetConnection();
    return template.receiveAndConvert(queue);
  }
}
