package dev.ambit.libraries.trial.sixth;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import dev.ambit.libraries.trial.Peers;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.support.ListItemReader;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.messaging.simp.SimpMessageHeaderAccessor;
import org.springframework.messaging.simp.SimpMessageType;
import org.springframework.messaging.simp.SimpMessagingTemplate;
import org.springframework.messaging.simp.broker.SimpleBrokerMessageHandler;
import org.springframework.messaging.support.ExecutorSubscribableChannel;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.handler.ConcurrentWebSocketSessionDecorator;

/** Spring Batch, Spring Messaging and Spring WebSocket. */
public final class SpringProjectsCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Spring Batch processes items in parallel, as the caller",
        OwnWork.onEachKindOfThread(SpringProjectsCatalogue::batch));
    scenarios.add(
        "Spring Messaging's broker publishes in order",
        FirstUse.queued(SpringProjectsCatalogue::broker));
    scenarios.add(
        "Spring WebSocket sends to a shared session",
        FirstUse.queued(SpringProjectsCatalogue::session));
  }

  private static Script batch(Stage stage) {
    var pool = new TaskExecutorAdapter(stage.executor(Executors.newFixedThreadPool(2)));
    return turn -> {
      Probe probe = turn.probe(6);
      var repository = new ResourcelessJobRepository();
      Job job =
          new JobBuilder("trial", repository)
              .start(
                  new StepBuilder("items", repository)
                      .<Integer, Integer>chunk(2)
                      .reader(new ListItemReader<>(List.of(1, 2, 3, 4)))
                      .processor(probe::pass)
                      .writer(chunk -> probe.run())
                      .taskExecutor(pool)
                      .build())
              .build();
      var operator = new TaskExecutorJobOperator();
      operator.setJobRepository(repository);
      operator.setJobRegistry(new MapJobRegistry());
      operator.afterPropertiesSet();
      BatchStatus status = operator.start(job, new JobParameters()).getStatus();
      stage.check(status == BatchStatus.COMPLETED, "The job is " + status);
    };
  }

  private static Sender broker(Stage stage, Witness witness) {
    var fromClients = new ExecutorSubscribableChannel();
    var toClients =
        new ExecutorSubscribableChannel(stage.executor(Executors.newFixedThreadPool(2)));
    var fromApplication = new ExecutorSubscribableChannel();
    toClients.subscribe(
        message -> {
          if (SimpMessageHeaderAccessor.getMessageType(message.getHeaders())
              == SimpMessageType.MESSAGE) {
            witness.see((String) message.getPayload());
          }
        });
    var broker =
        new SimpleBrokerMessageHandler(fromClients, toClients, fromApplication, List.of("/topic"));
    broker.setPreservePublishOrder(true);
    broker.start();
    stage.atEnd(broker::stop);
    for (SimpMessageType type : List.of(SimpMessageType.CONNECT, SimpMessageType.SUBSCRIBE)) {
      SimpMessageHeaderAccessor headers = SimpMessageHeaderAccessor.create(type);
      headers.setSessionId("session");
      headers.setSubscriptionId("subscription");
      headers.setDestination("/topic/trial");
      fromClients.send(MessageBuilder.createMessage("", headers.getMessageHeaders()));
    }
    SimpMessagingTemplate template = new SimpMessagingTemplate(fromApplication);
    return message -> template.convertAndSend("/topic/trial", message);
  }

  /** Each message is sent by a task of its operation, since a send to a slow client blocks. */
  private static Sender session(Stage stage, Witness witness) {
    AtomicReference<String> writing = new AtomicReference<>("");
    WebSocketSession client =
        (WebSocketSession)
            Proxy.newProxyInstance(
                WebSocketSession.class.getClassLoader(),
                new Class<?>[] {WebSocketSession.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals("sendMessage")) {
                    String message = ((TextMessage) arguments[0]).getPayload();
                    writing.set(message);
                    witness.see(message);
                  }
                  return "session";
                });
    var shared = new ConcurrentWebSocketSessionDecorator(client, Peers.PATIENCE_MILLIS, 1024);
    ExecutorService pool = stage.executor(Executors.newCachedThreadPool());
    return message -> {
      Future<Boolean> sent =
          pool.submit(
              () -> {
                shared.sendMessage(new TextMessage(message));
                return true;
              });
      Waits.until(() -> sent.isDone() || message.equals(writing.get()));
    };
  }
}
