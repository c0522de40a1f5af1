package dev.ambit.conformance.servers;

import static java.util.concurrent.TimeUnit.DAYS;

import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import dev.ambit.testing.Jdk;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.WorkerExecutor;
import io.vertx.core.file.FileSystemOptions;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Vert.x. */
public final class VertxCatalogue implements OlderServers {
  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of("-Dvertx.disableDnsResolver=true");
  }

  @Override
  public void addTo(Scenarios scenarios) {
    PoolScenarios.addTo(
        scenarios,
        "ordered blocking tasks",
        stage -> {
          Context context = start(stage).getOrCreateContext();
          return task -> context.executeBlocking(Executors.callable(task), true);
        });
    scenarios.add(
        "ordered blocking tasks keep nothing after their pool is closed",
        stage -> {
          Vertx vertx = start(stage);
          stage.keep(vertx.getOrCreateContext());
          WorkerExecutor pool = vertx.createSharedWorkerExecutor("closed", 1);
          pool.executeBlocking(() -> new CountDownLatch(1).await(1, DAYS), false);
          stage.afterAllTurns(pool::close);
          return turn -> pool.executeBlocking(() -> "never", true);
        });
    scenarios.add(
        "runOnContext and timers",
        stage -> {
          Supplier<Vertx> vertx = stage.lazy(() -> start(stage));
          return turn -> {
            Runnable task = turn.wrap(turn.probe(2));
            Probe periodic = turn.rootProbe();
            vertx.get().runOnContext(ignored -> task.run());
            vertx.get().setTimer(1, id -> task.run());
            vertx.get().setPeriodic(10, id -> periodic.run());
          };
        });
    scenarios.add(
        "a future that another operation completes",
        stage -> {
          Promise<String> promise = Promise.promise();
          stage.afterAllTurns(() -> stage.asOther(other -> promise.tryComplete("done")));
          return turn -> {
            WrappedProbe probe = turn.callback(3);
            stage.keep(
                promise.future().map(text -> probe.pass(text)).onSuccess(text -> probe.run()));
            stage.keep(
                Future.all(promise.future(), promise.future()).onSuccess(all -> probe.run()));
          };
        });
    scenarios.add(
        "an event bus consumer, and its reply",
        stage -> {
          AtomicReference<Probe> consuming = new AtomicReference<>();
          Supplier<Vertx> vertx =
              stage.lazy(
                  () -> {
                    Vertx started = start(stage);
                    started
                        .eventBus()
                        .consumer("echo")
                        .handler(message -> consuming.get().pass(message).reply("reply"));
                    return started;
                  });
          return turn -> {
            consuming.set(turn.rootProbe());
            WrappedProbe answered = turn.callback();
            vertx.get().eventBus().request("echo", "text").onSuccess(reply -> answered.run());
          };
        });
  }

  private static Vertx start(Stage stage) {
    Vertx vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    stage.atEnd(vertx::close);
    return vertx;
  }
}
