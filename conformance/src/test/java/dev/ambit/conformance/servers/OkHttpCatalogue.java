package dev.ambit.conformance.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Stage;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** OkHttp. */
public final class OkHttpCatalogue implements OlderServers {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "enqueue, and a pooled connection that lives on",
        stage -> {
          Supplier<Call> calls = calls(stage, WebServer.start(stage), new Dispatcher());
          return turn -> stage.keep(calls.get()).enqueue(callback(turn.wrap(turn.heldProbe())));
        });
    scenarios.add(
        "waiting calls that another operation's call promotes",
        stage -> {
          Dispatcher dispatcher = oneAtATime(stage);
          Supplier<Call> calls = calls(stage, WebServer.start(stage), dispatcher);
          return turn -> {
            turn.occupy(task -> calls.get().enqueue(callback(task)));
            calls.get().enqueue(callback(turn.wrap(turn.heldProbe())));
            Call cancelled = calls.get();
            cancelled.enqueue(callback(turn.wrap(turn.heldProbe())));
            cancelled.cancel();
            assertThat(dispatcher.queuedCallsCount()).isEqualTo(2);
          };
        });
    scenarios.add(
        "waiting and new calls that the executor rejects",
        stage -> {
          URI server = WebServer.start(stage);
          return turn -> {
            Dispatcher dispatcher = oneAtATime(stage);
            Supplier<Call> calls = stage.keep(calls(stage, server, dispatcher));
            turn.occupy(task -> calls.get().enqueue(callback(task)));
            calls.get().enqueue(callback(turn.wrap(turn.heldProbe())));
            dispatcher.executorService().shutdown();
            turn.asOther(other -> calls.get().enqueue(callback(other.wrap(other.heldProbe()))));
          };
        });
    scenarios.add(
        "calls that wait for one that shutdownNow has drained keep nothing",
        stage -> {
          ExecutorService pool = stage.executor(Executors.newFixedThreadPool(1, worker -> null));
          Dispatcher dispatcher = new Dispatcher(pool);
          dispatcher.setMaxRequests(1);
          Supplier<Call> calls = calls(stage, WebServer.start(stage), dispatcher);
          stage.afterAllTurns(() -> assertThat(pool.shutdownNow()).hasSize(1));
          return turn -> calls.get().enqueue(callback(() -> {}));
        });
  }

  private static Dispatcher oneAtATime(Stage stage) {
    Dispatcher dispatcher = new Dispatcher(stage.executor(Executors.newCachedThreadPool()));
    dispatcher.setMaxRequests(1);
    return dispatcher;
  }

  private static Supplier<Call> calls(Stage stage, URI server, Dispatcher dispatcher) {
    Request request = new Request.Builder().url(server + "empty").build();
    Supplier<OkHttpClient> client =
        stage.lazy(
            () -> new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).dispatcher(dispatcher).build());
    return () -> client.get().newCall(request);
  }

  private static Callback callback(Runnable done) {
    return new Callback() {
      @Override
      public void onResponse(Call call, Response response) {
        response.close();
        done.run();
      }

      @Override
      public void onFailure(Call call, IOException failure) {
        done.run();
      }
    };
  }
}
