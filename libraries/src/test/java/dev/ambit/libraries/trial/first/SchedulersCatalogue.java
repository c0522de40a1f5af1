package dev.ambit.libraries.trial.first;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.codahale.metrics.ConsoleReporter;
import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Flaky;
import dev.ambit.libraries.trial.OwnWork;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import it.sauronsoftware.cron4j.Task;
import it.sauronsoftware.cron4j.TaskExecutionContext;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.TriggerBuilder;
import org.quartz.impl.StdSchedulerFactory;

/** Quartz, cron4j, Failsafe and Dropwizard Metrics. */
public final class SchedulersCatalogue implements Catalogue {
  private static final RetryPolicy<String> RETRY =
      RetryPolicy.<String>builder().withDelay(Duration.ofMillis(10)).withMaxAttempts(3).build();

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Quartz runs jobs", FirstUse.queued(SchedulersCatalogue::quartz));
    scenarios.add("cron4j launches tasks", FirstUse.oneByOne(SchedulersCatalogue::cron4j));
    scenarios.add(
        "Dropwizard Metrics reads a gauge", FirstUse.oneByOne(SchedulersCatalogue::metrics));
    scenarios.add(
        "Failsafe retries later, as the caller",
        stage ->
            turn -> {
              Flaky call = new Flaky(turn);
              Waits.await(Failsafe.with(RETRY).getAsync(call::get).thenRun(turn.probe()));
            });
    scenarios.add(
        "Failsafe retries in place, as the caller",
        OwnWork.onEachKindOfThread(
            stage -> turn -> Failsafe.with(RETRY).get(new Flaky(turn)::get)));
  }

  private static Sender quartz(Stage stage, Witness witness) throws Exception {
    Properties settings = new Properties();
    settings.setProperty("org.quartz.scheduler.instanceName", "trial");
    settings.setProperty("org.quartz.scheduler.skipUpdateCheck", "true");
    settings.setProperty("org.quartz.threadPool.threadCount", "1");
    Scheduler scheduler = new StdSchedulerFactory(settings).getScheduler();
    stage.atEnd(scheduler::shutdown);
    scheduler.start();
    return message ->
        scheduler.scheduleJob(
            JobBuilder.newJob(Reminder.class)
                .withIdentity(message)
                .usingJobData(new JobDataMap(Map.of("witness", witness)))
                .build(),
            TriggerBuilder.newTrigger().startNow().build());
  }

  /** Quartz makes one for each run. */
  public static final class Reminder implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      ((Witness) context.getMergedJobDataMap().get("witness"))
          .see(context.getJobDetail().getKey().getName());
    }
  }

  private static Sender cron4j(Stage stage, Witness witness) {
    var scheduler = new it.sauronsoftware.cron4j.Scheduler();
    scheduler.start();
    stage.atEnd(scheduler::stop);
    return message ->
        scheduler.launch(
            new Task() {
              @Override
              public void execute(TaskExecutionContext context) {
                witness.see(message);
              }
            });
  }

  private static Sender metrics(Stage stage, Witness witness) {
    MetricRegistry registry = new MetricRegistry();
    stage
        .closing(
            ConsoleReporter.forRegistry(registry)
                .outputTo(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .build())
        .start(20, TimeUnit.MILLISECONDS);
    return message -> {
      Gauge<Integer> gauge =
          () -> {
            witness.see(message);
            return 1;
          };
      registry.register(message, gauge);
    };
  }
}
