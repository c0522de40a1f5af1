package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import java.util.function.Supplier;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** Spring's {@code WebClient} on Reactor Netty. */
public final class WebClientCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a body that is supplied on a new connection",
        stage -> {
          String url = Loopback.webServer(stage);
          Supplier<WebClient> client =
              stage.lazy(
                  () ->
                      WebClient.builder()
                          .clientConnector(
                              new ReactorClientHttpConnector(HttpClient.newConnection()))
                          .build());
          return turn -> {
            Probe probe = turn.probe(2);
            client
                .get()
                .post()
                .uri(url)
                .body(Mono.fromSupplier(() -> probe.pass("body")), String.class)
                .retrieve()
                .bodyToMono(String.class)
                .map(probe::pass)
                .block(Waits.PATIENCE);
          };
        });
  }
}
