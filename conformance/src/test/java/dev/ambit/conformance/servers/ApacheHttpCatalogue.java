package dev.ambit.conformance.servers;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.hc.client5.http.async.methods.SimpleHttpResponse;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.io.CloseMode;

/** Apache HttpClient 5's asynchronous client. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class ApacheHttpCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a callback, on a connection that operations take in turn",
        stage -> {
          URI server = WebServer.start(stage);
          Supplier<CloseableHttpAsyncClient> client = client(stage);
          return turn -> {
            turn.asOther(other -> get(client.get(), server, other));
            stage.keep(get(client.get(), server, turn));
          };
        });
    scenarios.add(
        "a request that another operation cancels",
        stage -> {
          // It never accepts, so no answer comes.
          ServerSocket silent =
              stage.closing(new ServerSocket(0, 16, InetAddress.getLoopbackAddress()));
          URI server = URI.create("http://localhost:" + silent.getLocalPort());
          Supplier<CloseableHttpAsyncClient> client = client(stage);
          return turn -> {
            Future<?> pending = stage.keep(get(client.get(), server, turn));
            turn.asOther(other -> pending.cancel(true));
          };
        });
  }

  private static Supplier<CloseableHttpAsyncClient> client(Stage stage) {
    return stage.lazy(
        () -> {
          CloseableHttpAsyncClient client =
              HttpAsyncClients.custom()
                  .setRoutePlanner(new DefaultRoutePlanner(null))
                  .setConnectionManager(
                      PoolingAsyncClientConnectionManagerBuilder.create()
                          .setMaxConnPerRoute(1)
                          .build())
                  .build();
          client.start();
          stage.atEnd(() -> client.close(CloseMode.IMMEDIATE));
          return client;
        });
  }

  private static Future<?> get(CloseableHttpAsyncClient client, URI server, Turn turn) {
    Runnable probe = turn.wrap(turn.probe());
    return client.execute(
        SimpleRequestBuilder.get(server).build(),
        new FutureCallback<SimpleHttpResponse>() {
          @Override
          public void completed(SimpleHttpResponse response) {
            probe.run();
          }

          @Override
          public void failed(Exception failure) {
            probe.run();
          }

          @Override
          public void cancelled() {
            probe.run();
          }
        });
  }
}
