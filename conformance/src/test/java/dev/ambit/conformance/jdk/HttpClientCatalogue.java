package dev.ambit.conformance.jdk;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.conformance.servers.WebServer;
import dev.ambit.testing.Jdk;
import java.net.CookieManager;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** {@link HttpClient}, on a connection that the first operation opens. Tomcat's covers HTTP/2. */
public final class HttpClientCatalogue implements Catalogue {
  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of("-Dsun.net.httpserver.nodelay=true");
  }

  @Override
  public void addTo(Scenarios scenarios) {
    for (String path : List.of("text", "empty")) {
      scenarios.add(
          "sendAsync and send: " + path,
          stage -> {
            HttpRequest request =
                HttpRequest.newBuilder(WebServer.start(stage).resolve(path)).build();
            Supplier<HttpClient> client = stage.lazy(() -> builder().build());
            return turn -> {
              WrappedProbe answered = turn.callback();
              var response = stage.keep(client.get().sendAsync(request, handler(turn)));
              Waits.await(response.thenApply(answered::pass));
              stage.keep(client.get().send(request, handler(turn)));
            };
          });
    }
    scenarios.add(
        "a connect timeout, whose timer a pooled connection keeps with its first exchange",
        stage -> {
          HttpRequest request =
              HttpRequest.newBuilder(WebServer.start(stage).resolve("text")).build();
          Supplier<HttpClient> client =
              stage.lazy(() -> builder().connectTimeout(Duration.ofMinutes(1)).build());
          return turn -> stage.keep(client.get().send(request, handler(turn)));
        });
    scenarios.add(
        "a request that times out",
        stage -> {
          ServerSocket silent =
              stage.closing(new ServerSocket(0, 16, InetAddress.getLoopbackAddress()));
          HttpRequest request =
              HttpRequest.newBuilder(URI.create("http://localhost:" + silent.getLocalPort()))
                  .timeout(Duration.ofMillis(20))
                  .build();
          Supplier<HttpClient> client = stage.lazy(() -> builder().build());
          return turn -> {
            WrappedProbe failed = turn.callback();
            var response = client.get().sendAsync(request, info -> BodySubscribers.discarding());
            Waits.await(stage.keep(response).exceptionally(failure -> failed.pass(null)));
          };
        });
    scenarios.add(
        "a cookie handler",
        stage -> {
          HttpRequest request = HttpRequest.newBuilder(WebServer.start(stage)).build();
          AtomicReference<Probe> probe = new AtomicReference<>();
          CookieManager cookies =
              new CookieManager() {
                @Override
                public Map<String, List<String>> get(URI uri, Map<String, List<String>> headers) {
                  return probe.get().pass(Map.of());
                }
              };
          Supplier<HttpClient> client = stage.lazy(() -> builder().cookieHandler(cookies).build());
          return turn -> {
            probe.set(turn.probe());
            Waits.await(client.get().sendAsync(request, handler(turn)));
          };
        });
  }

  private static HttpClient.Builder builder() {
    return HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY);
  }

  /** Returns a handler that must itself run as the turn's operation, as must its subscriber. */
  public static BodyHandler<Void> handler(Turn turn) {
    WrappedProbe handled = turn.callback();
    WrappedProbe read = turn.callback();
    return response -> handled.pass(BodySubscribers.ofByteArrayConsumer(bytes -> read.run()));
  }
}
