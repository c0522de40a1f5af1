package dev.ambit.conformance.misfit;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.testing.Jdk;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;

/** Vert.x, through only the calls that every version from 3.9 has. */
public final class AnyVertxCatalogue implements Catalogue {
  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of("-Dvertx.disableDnsResolver=true");
  }

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a future that another operation completes",
        stage ->
            turn -> {
              Promise<String> promise = Promise.promise();
              promise.future().map((String text) -> text).onSuccess(turn.callback()::pass);
              turn.asOther(other -> promise.tryComplete("done"));
            });
    scenarios.add(
        "a consumer",
        stage -> {
          Vertx vertx = start(stage);
          AtomicReference<Probe> consuming = new AtomicReference<>();
          vertx.eventBus().consumer("inbox").handler(message -> consuming.get().run());
          return turn -> {
            consuming.set(turn.rootProbe());
            vertx.eventBus().send("inbox", "text");
          };
        });
    scenarios.add(
        "ordered blocking tasks",
        stage -> {
          Context context = start(stage).getOrCreateContext();
          Executor ordered = task -> executeBlocking(context, task);
          return turn -> {
            turn.occupy(ordered);
            ordered.execute(turn.wrap(turn.probe()));
          };
        });
  }

  private static void executeBlocking(Context context, Runnable task) {
    Handler<Promise<?>> handler =
        promise -> {
          task.run();
          promise.tryComplete();
        };
    try {
      Context.class
          .getMethod("executeBlocking", Handler.class, boolean.class, Handler.class)
          .invoke(context, handler, true, null);
    } catch (ReflectiveOperationException sinceVersion5) {
      context.executeBlocking(Executors.callable(task), true);
    }
  }

  private static Vertx start(Stage stage) {
    FileSystemOptions noCache = new FileSystemOptions().setClassPathResolvingEnabled(false);
    Vertx vertx =
        Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setFileSystemOptions(noCache));
    stage.atEnd(() -> Vertx.class.getMethod("close").invoke(vertx));
    return vertx;
  }
}
