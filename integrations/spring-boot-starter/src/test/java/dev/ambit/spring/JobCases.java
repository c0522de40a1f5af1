package dev.ambit.spring;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Diagnostics;
import dev.ambit.Operation;
import dev.ambit.ScopeLocal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.TopicPartition;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.KafkaListenerErrorHandler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.scheduling.support.ScheduledMethodRunnable;
import org.springframework.util.ClassUtils;
import org.springframework.util.backoff.FixedBackOff;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Jobs that return before their work is done. */
class JobCases {
  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();

  /** Uses a closing service at once, and again when a future that the test completes is done. */
  abstract static class Job {
    final List<String> steps = new CopyOnWriteArrayList<>();
    final CompletableFuture<Operation> operation = new CompletableFuture<>();
    final CompletableFuture<String> answer = new CompletableFuture<>();

    /** Completes when the job's thread has gone on to something else. */
    final CompletableFuture<Boolean> returned = new CompletableFuture<>();

    private final ScopeLocal<AutoCloseable> service =
        ScopeLocal.closing(() -> () -> steps.add("closed"));

    final void step(String name) {
      assertThat(service.get()).isNotNull();
      steps.add(name);
    }

    final CompletableFuture<Void> work() {
      step("begun");
      operation.complete(Operation.getCurrent().orElseThrow());
      return answer.thenAccept(this::step);
    }

    final Mono<Void> deferredWork() {
      return Mono.fromFuture(this::work);
    }
  }

  @EnableScheduling
  abstract static class ScheduledJob extends Job {
    @Bean
    ThreadPoolTaskScheduler taskScheduler() {
      ThreadPoolTaskScheduler oneThread = new ThreadPoolTaskScheduler();
      var unused = operation.thenRun(() -> oneThread.execute(() -> returned.complete(true)));
      return oneThread;
    }
  }

  static class ScheduledMono extends ScheduledJob {
    @Scheduled(fixedRate = 1, timeUnit = DAYS)
    Mono<Void> run() {
      return deferredWork();
    }
  }

  static class ScheduledFlux extends ScheduledJob {
    @Scheduled(initialDelay = 0)
    Flux<String> run() {
      return Flux.just("early").concatWith(deferredWork().thenReturn("late"));
    }
  }

  /** Spring refuses {@code @Scheduled} on such a method if Reactor is there, as it is here. */
  static class ScheduledStage extends ScheduledJob implements SchedulingConfigurer {
    public CompletionStage<Void> run() {
      return work();
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
      var method = ClassUtils.getMethod(getClass(), "run");
      tasks.addFixedRateTask(new ScheduledMethodRunnable(this, method), Duration.ofDays(1));
    }
  }

  /** Spring's own thread waits for the result of a run with a fixed delay. */
  static class AwaitedMono extends ScheduledJob {
    @Scheduled(fixedDelay = 1, timeUnit = DAYS)
    Mono<Void> run() {
      return deferredWork();
    }
  }

  @EnableKafka
  abstract static class KafkaJob extends Job {
    @Bean
    ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory() {
      MockConsumer<String, String> consumer = new MockConsumer<>("earliest");
      consumer.updateBeginningOffsets(
          Map.of(new org.apache.kafka.common.TopicPartition("orders", 0), 0L));
      consumer.schedulePollTask(
          () -> consumer.addRecord(new ConsumerRecord<>("orders", 0, 0, "key", "value")));
      consumer.schedulePollTask(() -> returned.complete(true));

      var containers = new ConcurrentKafkaListenerContainerFactory<String, String>();
      containers.getContainerProperties().setGroupId("test");
      containers.getContainerProperties().setIdleBetweenPolls(10);
      containers.setConsumerFactory(
          new DefaultKafkaConsumerFactory<>(Map.of()) {
            @Override
            public Consumer<String, String> createConsumer(
                String group, String prefix, String suffix, Properties properties) {
              return consumer;
            }
          });
      configure(containers);
      return containers;
    }

    void configure(ConcurrentKafkaListenerContainerFactory<String, String> containers) {}

    @Bean
    KafkaListenerErrorHandler errors() {
      return (message, failure) -> {
        step("handled");
        return null;
      };
    }
  }

  static class KafkaMono extends KafkaJob {
    @KafkaListener(
        topicPartitions = @TopicPartition(topic = "orders", partitions = "0"),
        errorHandler = "errors")
    Mono<Void> listen(String value) {
      return deferredWork();
    }
  }

  static class KafkaFuture extends KafkaJob {
    @KafkaListener(topicPartitions = @TopicPartition(topic = "orders", partitions = "0"))
    CompletableFuture<Void> listen(String value) {
      return work();
    }
  }

  static class RetriedBatch extends KafkaJob {
    final CompletableFuture<String> recovered = new CompletableFuture<>();
    private int attempts;

    @Override
    void configure(ConcurrentKafkaListenerContainerFactory<String, String> containers) {
      containers.setCommonErrorHandler(
          new DefaultErrorHandler(
              (record, failure) -> recovered.complete(MDC.get("attempt")), new FixedBackOff(0, 2)));
    }

    @KafkaListener(
        topicPartitions = @TopicPartition(topic = "orders", partitions = "0"),
        batch = "true")
    void listen(List<String> values) {
      step("tagged " + MDC.get("attempt"));
      MDC.put("attempt", Integer.toString(++attempts));
      if (attempts == 3) {
        operation.complete(Operation.getCurrent().orElseThrow());
      }
      throw new IllegalStateException("on purpose");
    }
  }

  @AfterEach
  void stop() {
    context.close();
  }

  private Job start(Class<? extends Job> type) throws Exception {
    context.register(AmbitAutoConfiguration.class, type);
    context.refresh();
    Job job = context.getBean(type);
    job.operation.get(60, SECONDS);
    return job;
  }

  private Job runUntilItReturns(Class<? extends Job> type) throws Exception {
    Job job = start(type);
    job.returned.get(60, SECONDS);
    return job;
  }

  private static List<String> stepsAtEnd(Job job) throws Exception {
    job.operation.join().whenEnded().toCompletableFuture().get(60, SECONDS);
    return job.steps;
  }

  @ParameterizedTest(name = "{0}")
  @ValueSource(
      classes = {
        ScheduledMono.class,
        ScheduledFlux.class,
        ScheduledStage.class,
        KafkaMono.class,
        KafkaFuture.class
      })
  void theOperationIsOpenUntilTheResultIsComplete(Class<? extends Job> type) throws Exception {
    Job job = runUntilItReturns(type);
    // Not merely held, which would be reported as lingering if the work took long.
    assertThat(Diagnostics.liveOperations())
        .filteredOn(live -> live.name().equals(job.operation.join().name()))
        .extracting(Diagnostics.LiveOperation::state)
        .containsExactly(Diagnostics.State.OPEN);

    job.answer.complete("answered");

    assertThat(stepsAtEnd(job)).containsExactly("begun", "answered", "closed");
  }

  @Test
  void aSchedulerThatWaitsForTheResultStillGoesOn() throws Exception {
    Job job = start(AwaitedMono.class);
    job.answer.complete("answered");

    assertThat(job.returned.get(60, SECONDS)).isTrue();
    assertThat(stepsAtEnd(job)).containsExactly("begun", "answered", "closed");
  }

  @Test
  void aScheduledRunThatFailsEnds() throws Exception {
    Job job = runUntilItReturns(ScheduledMono.class);
    job.answer.completeExceptionally(new IllegalStateException("on purpose"));

    assertThat(stepsAtEnd(job)).containsExactly("begun", "closed");
  }

  @Test
  void aScheduledRunThatIsCancelledAtShutdownEnds() throws Exception {
    Job job = runUntilItReturns(ScheduledMono.class);
    context.close();

    assertThat(stepsAtEnd(job)).containsExactly("begun", "closed");
  }

  @Test
  void eachAttemptAtABatchIsAnOperationAndTheLastHasTheRecovery() throws Exception {
    RetriedBatch job = (RetriedBatch) start(RetriedBatch.class);

    assertThat(stepsAtEnd(job))
        .containsExactly("tagged null", "closed", "tagged null", "closed", "tagged null", "closed");
    assertThat(job.recovered).isCompletedWithValue("3");
  }

  @Test
  void aListenersErrorHandlerRunsBeforeTheEnd() throws Exception {
    Job job = runUntilItReturns(KafkaMono.class);
    job.answer.completeExceptionally(new IllegalStateException("on purpose"));

    assertThat(stepsAtEnd(job)).containsExactly("begun", "handled", "closed");
  }
}
