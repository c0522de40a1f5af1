package dev.ambit.libraries.trial.eighth;

import com.xxl.job.core.biz.impl.ExecutorBizImpl;
import com.xxl.job.core.biz.model.TriggerParam;
import com.xxl.job.core.context.XxlJobHelper;
import com.xxl.job.core.executor.XxlJobExecutor;
import com.xxl.job.core.handler.IJobHandler;
import com.xxl.job.core.log.XxlJobFileAppender;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.libraries.trial.Scratch;
import io.github.bucket4j.Bucket;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.bookkeeper.common.util.OrderedExecutor;
import org.codehaus.plexus.util.cli.CommandLineUtils;
import org.codehaus.plexus.util.cli.Commandline;
import org.eclipse.core.runtime.ICoreRunnable;
import org.eclipse.core.runtime.jobs.Job;
import org.jivesoftware.smack.AsyncButOrdered;

/** BookKeeper, Bucket4j, Eclipse Jobs, Plexus Utils, Smack and XXL-JOB. */
public final class JobsCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "BookKeeper's ordered executor runs a task, as the caller", JobsCatalogue::bookKeeper);
    scenarios.add(
        "Bucket4j completes the caller's stage once it has tokens", JobsCatalogue::bucket);
    scenarios.add("Eclipse runs a job", FirstUse.oneByOne(JobsCatalogue::eclipse));
    scenarios.add("Plexus Utils pumps a command's output, as the caller", JobsCatalogue::plexus);
    scenarios.add("Smack runs listeners in order", FirstUse.queued(JobsCatalogue::smack));
    scenarios.add("XXL-JOB runs a handler", FirstUse.queued(JobsCatalogue::xxl));
  }

  private static Script bookKeeper(Stage stage) {
    Supplier<OrderedExecutor> executor =
        stage.lazy(
            () -> {
              OrderedExecutor made =
                  OrderedExecutor.newBuilder().name("trial").numThreads(1).build();
              stage.atEnd(made::shutdown);
              return made;
            });
    return Turns.besideAnother(turn -> executor.get().executeOrdered(1L, turn.probe()));
  }

  private static Script bucket(Stage stage) {
    Supplier<Bucket> bucket =
        stage.lazy(
            () ->
                Bucket.builder()
                    .addLimit(it -> it.capacity(1).refillGreedy(1, Duration.ofMillis(20)))
                    .build());
    ScheduledExecutorService timer = stage.scheduler(Executors.newSingleThreadScheduledExecutor());
    return Turns.besideAnother(
        turn -> stage.keep(bucket.get().asScheduler().consume(1, timer).thenRun(turn.probe())));
  }

  private static Sender eclipse(Stage stage, Witness witness) {
    return message ->
        Job.create(message, (ICoreRunnable) monitor -> witness.see(message)).schedule();
  }

  private static Script plexus(Stage stage) {
    return Turns.besideAnother(
        turn -> {
          var command = new Commandline();
          command.setExecutable("echo");
          command.createArg().setValue("trial");
          Probe line = turn.probe();
          stage.check(
              CommandLineUtils.executeCommandLine(command, it -> line.run(), it -> {}) == 0,
              "The command failed");
        });
  }

  private static Sender smack(Stage stage, Witness witness) {
    AsyncButOrdered<String> ordered =
        new AsyncButOrdered<>(stage.executor(Executors.newCachedThreadPool()));
    return message -> ordered.performAsyncButOrdered("chat", () -> witness.see(message));
  }

  private static Sender xxl(Stage stage, Witness witness) throws IOException {
    XxlJobFileAppender.initLogPath(Scratch.directory(stage).toString());
    XxlJobExecutor.registJobHandler(
        "trial",
        new IJobHandler() {
          @Override
          public void execute() {
            witness.see(XxlJobHelper.getJobParam());
          }
        });
    stage.atEnd(
        () -> {
          Thread worker = XxlJobExecutor.removeJobThread(1, "The trial is over");
          if (worker != null) {
            worker.join(Peers.PATIENCE_MILLIS);
          }
        });
    AtomicInteger serial = new AtomicInteger();
    return message -> {
      var trigger = new TriggerParam();
      trigger.setJobId(1);
      trigger.setLogId(serial.incrementAndGet());
      trigger.setGlueType("BEAN");
      trigger.setExecutorHandler("trial");
      trigger.setExecutorParams(message);
      new ExecutorBizImpl().run(trigger);
    };
  }
}
