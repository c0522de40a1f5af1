package dev.ambit.libraries.trial.second;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Flaky;
import dev.ambit.libraries.trial.OwnWork;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.ManyToOneConcurrentArrayQueue;
import org.agrona.concurrent.SleepingMillisIdleStrategy;
import org.h2.jdbcx.JdbcDataSource;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.integration.channel.QueueChannel;
import org.springframework.integration.endpoint.PollingConsumer;
import org.springframework.messaging.support.GenericMessage;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.PeriodicTrigger;

/** db-scheduler, Spring Integration, Agrona and Resilience4j. */
public final class PollersCatalogue implements Catalogue {
  private static final String TABLE =
      """
      create table scheduled_tasks (
        task_name varchar(100), task_instance varchar(100), task_data blob,
        execution_time timestamp with time zone, picked boolean, picked_by varchar(50),
        last_success timestamp with time zone, last_failure timestamp with time zone,
        consecutive_failures int, last_heartbeat timestamp with time zone,
        version bigint, priority smallint, primary key (task_name, task_instance))
      """;

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("db-scheduler runs tasks", FirstUse.queued(PollersCatalogue::dbScheduler));
    scenarios.add("Spring Integration polls a channel", FirstUse.queued(PollersCatalogue::poller));
    scenarios.add(
        "Spring Integration hands another's message to the caller",
        OwnWork.onEachKindOfThread(
            stage -> {
              QueueChannel channel = new QueueChannel();
              return turn -> {
                turn.asOther(other -> channel.send(new GenericMessage<>("reply")));
                assertThat(channel.receive(Waits.PATIENCE.toMillis())).isNotNull();
              };
            }));
    scenarios.add(
        "Agrona runs an agent on a thread",
        FirstUse.queued((stage, witness) -> agent(stage, witness, AgentRunner::startOnThread)));
    scenarios.add(
        "Agrona runs an agent in a pool's task",
        FirstUse.queued(
            (stage, witness) ->
                agent(stage, witness, stage.executor(Executors.newCachedThreadPool())::execute)));
    scenarios.add(
        "Resilience4j retries later, as the caller",
        stage -> {
          Supplier<Retry> retry = stage.lazy(PollersCatalogue::retry);
          ScheduledExecutorService timer = stage.scheduler(Executors.newScheduledThreadPool(1));
          return turn -> {
            Flaky call = new Flaky(turn);
            Waits.await(
                retry
                    .get()
                    .executeCompletionStage(timer, () -> CompletableFuture.supplyAsync(call, timer))
                    .toCompletableFuture());
          };
        });
    scenarios.add(
        "Resilience4j retries in place, as the caller",
        OwnWork.onEachKindOfThread(
            stage -> {
              Supplier<Retry> retry = stage.lazy(PollersCatalogue::retry);
              return turn -> retry.get().executeSupplier(new Flaky(turn));
            }));
  }

  private static Sender dbScheduler(Stage stage, Witness witness) throws SQLException {
    JdbcDataSource database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:tasks");
    try (Statement statement = stage.closing(database.getConnection()).createStatement()) {
      statement.execute(TABLE);
    }
    OneTimeTask<Void> task =
        Tasks.oneTime("remind").execute((instance, context) -> witness.see(instance.getId()));
    Scheduler scheduler =
        Scheduler.create(database, task)
            .schedulerName(() -> "trial")
            .threads(1)
            .pollingInterval(Duration.ofMillis(50))
            .build();
    scheduler.start();
    stage.atEnd(scheduler::stop);
    return message -> scheduler.scheduleIfNotExists(task.instance(message), Instant.now());
  }

  private static Sender poller(Stage stage, Witness witness) {
    QueueChannel channel = new QueueChannel();
    PollingConsumer consumer =
        new PollingConsumer(channel, message -> witness.see((String) message.getPayload()));
    consumer.setTrigger(new PeriodicTrigger(Duration.ofMillis(10)));
    consumer.setReceiveTimeout(50);
    GenericApplicationContext context = stage.closing(new GenericApplicationContext());
    context.registerBean(
        "taskScheduler", ThreadPoolTaskScheduler.class, ThreadPoolTaskScheduler::new);
    context.refresh();
    consumer.setBeanFactory(context.getBeanFactory());
    consumer.afterPropertiesSet();
    consumer.start();
    stage.atEnd(consumer::stop);
    return message -> channel.send(new GenericMessage<>(message));
  }

  private static Sender agent(Stage stage, Witness witness, Consumer<AgentRunner> starter) {
    ManyToOneConcurrentArrayQueue<String> queue = new ManyToOneConcurrentArrayQueue<>(16);
    Agent agent =
        new Agent() {
          @Override
          public int doWork() {
            return queue.drain(witness::see);
          }

          @Override
          public String roleName() {
            return "trial";
          }
        };
    starter.accept(
        stage.closing(
            new AgentRunner(
                new SleepingMillisIdleStrategy(10),
                error -> stage.check(false, error.toString()),
                null,
                agent)));
    return queue::add;
  }

  private static Retry retry() {
    return Retry.of(
        "trial", RetryConfig.custom().maxAttempts(3).waitDuration(Duration.ofMillis(10)).build());
  }
}
