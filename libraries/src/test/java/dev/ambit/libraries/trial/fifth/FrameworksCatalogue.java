package dev.ambit.libraries.trial.fifth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.arjuna.ats.arjuna.coordinator.TransactionReaper;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.libraries.trial.Scratch;
import dev.ambit.testing.Jdk;
import io.getunleash.DefaultUnleash;
import io.getunleash.Unleash;
import io.getunleash.event.ToggleEvaluated;
import io.getunleash.event.UnleashSubscriber;
import io.getunleash.util.UnleashConfig;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionManager;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.felix.framework.FrameworkFactory;
import org.apache.shiro.session.Session;
import org.apache.shiro.session.SessionListenerAdapter;
import org.apache.shiro.session.mgt.DefaultSessionContext;
import org.apache.shiro.session.mgt.DefaultSessionManager;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.scheduling.JobScheduler;
import org.jobrunr.server.BackgroundJobServerConfiguration;
import org.jobrunr.server.JobActivator;
import org.jobrunr.storage.InMemoryStorageProvider;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.startlevel.FrameworkStartLevel;

/** Felix, JobRunr, Narayana, Shiro and Unleash. */
public final class FrameworksCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Felix changes its start level", FirstUse.queued(FrameworksCatalogue::felix));
    scenarios.add("JobRunr runs jobs", FirstUse.together(FrameworksCatalogue::jobRunr));
    scenarios.add(
        "Narayana rolls back late transactions", FirstUse.together(FrameworksCatalogue::narayana));
    scenarios.add("Shiro expires sessions", FirstUse.together(FrameworksCatalogue::shiro));
    scenarios.add(
        "Unleash reports evaluations",
        FirstUse.queued(FrameworksCatalogue::features, FrameworksCatalogue::unleash));
  }

  /** Narayana otherwise opens ports, and writes to the working directory. */
  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of(
        "-DCoordinatorEnvironmentBean.transactionStatusManagerEnable=false",
        "-DCoreEnvironmentBean.nodeIdentifier=trial",
        "-DCoreEnvironmentBean.processImplementationClassName=com.arjuna.ats.internal.arjuna.utils.UuidProcessId",
        "-DObjectStoreEnvironmentBean.objectStoreType=com.arjuna.ats.internal.arjuna.objectstore.VolatileStore");
  }

  private static Sender felix(Stage stage, Witness witness) throws Exception {
    Framework felix =
        new FrameworkFactory()
            .newFramework(
                Map.of(
                    "org.osgi.framework.storage",
                    Scratch.directory(stage).toString(),
                    "felix.service.urlhandlers",
                    "false"));
    felix.start();
    stage.atEnd(
        () -> {
          felix.stop();
          felix.waitForStop(Peers.PATIENCE_MILLIS);
        });
    FrameworkStartLevel level = felix.adapt(FrameworkStartLevel.class);
    AtomicInteger next = new AtomicInteger(1);
    return message -> level.setStartLevel(next.incrementAndGet(), event -> witness.see(message));
  }

  private static Sender jobRunr(Stage stage, Witness witness) {
    JobScheduler scheduler =
        JobRunr.configure()
            .useJobActivator(
                new JobActivator() {
                  @Override
                  public <T> T activateJob(Class<T> type) {
                    return type.cast(witness);
                  }
                })
            .useStorageProvider(new InMemoryStorageProvider())
            .useBackgroundJobServer(
                BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration()
                    .andName("trial")
                    .andPollInterval(Duration.ofMillis(200))
                    .andServerTimeoutPollIntervalMultiplicand(100))
            .initialize()
            .getJobScheduler();
    stage.atEnd(JobRunr::destroy);
    return message -> scheduler.<Witness>enqueue(it -> it.see(message));
  }

  private static Sender narayana(Stage stage, Witness witness) throws Exception {
    TransactionManager transactions = com.arjuna.ats.jta.TransactionManager.transactionManager();
    transactions.setTransactionTimeout(1);
    stage.atEnd(() -> TransactionReaper.terminate(false));
    return message -> {
      transactions.begin();
      transactions
          .getTransaction()
          .registerSynchronization(
              new Synchronization() {
                @Override
                public void beforeCompletion() {}

                @Override
                public void afterCompletion(int status) {
                  witness.see(message);
                }
              });
      transactions.suspend();
    };
  }

  private static Sender shiro(Stage stage, Witness witness) {
    DefaultSessionManager sessions = new DefaultSessionManager();
    sessions.setGlobalSessionTimeout(500);
    sessions.setSessionValidationInterval(20);
    sessions.setSessionListeners(
        List.of(
            new SessionListenerAdapter() {
              @Override
              public void onExpiration(Session session) {
                witness.see(session.getHost());
              }
            }));
    stage.atEnd(sessions::destroy);
    return message -> {
      DefaultSessionContext context = new DefaultSessionContext();
      context.setHost(message);
      sessions.start(context);
    };
  }

  private static int features(Stage stage) throws IOException {
    String server =
        Peers.http(
            stage,
            exchange -> {
              try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange
                    .getResponseBody()
                    .write("{\"version\": 1, \"features\": []}".getBytes(UTF_8));
              }
            });
    return URI.create("http://" + server).getPort();
  }

  private static Sender unleash(Stage stage, Witness witness, int port) throws IOException {
    Unleash unleash =
        new DefaultUnleash(
            UnleashConfig.builder()
                .appName("trial")
                .instanceId("trial")
                .unleashAPI("http://" + Loopback.HOST + ":" + port + "/")
                .disableMetrics()
                .backupFile(Scratch.directory(stage).resolve("features.json").toString())
                .subscriber(
                    new UnleashSubscriber() {
                      @Override
                      public void toggleEvaluated(ToggleEvaluated event) {
                        witness.see(event.getToggleName());
                      }
                    })
                .build());
    stage.atEnd(unleash::shutdown);
    return unleash::isEnabled;
  }
}
