package dev.ambit.libraries.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Reactor Netty's pool, whose timer and connections outlive the operation that first used it. */
public final class ReactorNettyCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a request's callbacks on a new connection",
        stage -> callbacks(stage, HttpClient.newConnection()));
    scenarios.add(
        "a request's callbacks on a connection that its pool opens and keeps",
        stage -> {
          ConnectionProvider pool = ConnectionProvider.create("callbacks", 1);
          stage.atEnd(pool::dispose);
          return callbacks(stage, HttpClient.create(pool));
        });
    scenarios.add(
        "a pooled connection",
        stage -> {
          Client client = client(stage, ConnectionProvider.builder("pooled").maxConnections(1));
          Set<String> ports = ConcurrentHashMap.newKeySet();
          return turn -> {
            ports.add(client.call(turn));
            assertThat(ports).as("the one connection's port").hasSize(1);
          };
        });
    scenarios.add(
        "a pool that evicts in the background",
        stage -> {
          AtomicInteger evictions = new AtomicInteger();
          Client client =
              client(
                  stage,
                  ConnectionProvider.builder("evicting")
                      .evictInBackground(Duration.ofMillis(10))
                      .evictionPredicate(
                          (connection, state) -> {
                            // Only the timer finds a connection that is idle, as each turn waits
                            // for its eviction.
                            boolean idle = state.idleTime() > 30;
                            evictions.addAndGet(idle ? 1 : 0);
                            return idle;
                          }));
          return turn -> {
            int before = evictions.get();
            client.call(turn);
            turn.afterwards(() -> Waits.until(() -> evictions.get() > before));
          };
        });
  }

  private static Script callbacks(Stage stage, HttpClient client) throws IOException {
    String url = Loopback.webServer(stage);
    return turn -> {
      Probe probe = turn.probe(3);
      client
          .doOnRequest((request, connection) -> probe.run())
          .doOnResponse((response, connection) -> probe.run())
          .post()
          .uri(url)
          .send((request, out) -> out.sendString(Mono.fromSupplier(() -> probe.pass("body"))))
          .responseContent()
          .aggregate()
          .asString()
          .block(Waits.PATIENCE);
    };
  }

  private interface Client {
    /** Returns the connection's port. The response must be handled as the turn's operation. */
    String call(Turn turn);
  }

  private static Client client(Stage stage, ConnectionProvider.Builder pool) throws IOException {
    String url = Loopback.webServer(stage);
    Supplier<HttpClient> client =
        stage.lazy(
            () -> {
              ConnectionProvider provider = pool.build();
              stage.atEnd(provider::dispose);
              return HttpClient.create(provider);
            });
    return turn ->
        client
            .get()
            .get()
            .uri(url)
            .responseContent()
            .aggregate()
            .asString()
            .map(turn.probe()::pass)
            .block(Waits.PATIENCE);
  }
}
