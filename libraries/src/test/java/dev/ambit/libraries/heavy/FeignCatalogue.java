package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.libraries.Loopback;
import feign.AsyncFeign;
import feign.Param;
import feign.RequestLine;
import java.net.URI;
import java.util.concurrent.CompletableFuture;

/** Feign's asynchronous client. */
public final class FeignCatalogue implements Catalogue {
  /** What Feign implements. */
  public interface Site {
    @RequestLine("GET /?{probe}")
    CompletableFuture<String> get(@Param("probe") String probe);
  }

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a decoder and a stage",
        stage -> {
          String url = Loopback.webServer(stage);
          Probes decoded = new Probes();
          return Calls.overlapping(
              stage,
              () -> {
                Site site =
                    AsyncFeign.builder()
                        .decoder(
                            (response, type) -> {
                              decoded.run(URI.create(response.request().url()).getQuery());
                              return "decoded";
                            })
                        .target(Site.class, url);
                return turn ->
                    stage.keep(site.get(decoded.name(turn.probe())).thenRun(turn.probe()));
              });
        });
  }
}
