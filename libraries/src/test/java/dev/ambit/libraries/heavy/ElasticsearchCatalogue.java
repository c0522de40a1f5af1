package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.libraries.Loopback;
import org.apache.http.HttpHost;
import org.elasticsearch.client.Request;
import org.elasticsearch.client.Response;
import org.elasticsearch.client.ResponseListener;
import org.elasticsearch.client.RestClient;

/** Elasticsearch's REST client, with one connection for which requests queue. */
public final class ElasticsearchCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a response listener",
        stage -> {
          HttpHost server = HttpHost.create(Loopback.webServer(stage));
          return Calls.overlapping(
              stage,
              () -> {
                RestClient client =
                    stage.closing(
                        RestClient.builder(server)
                            .setHttpClientConfigCallback(it -> it.setMaxConnPerRoute(1))
                            .build());
                return turn ->
                    stage.keep(
                        client.performRequestAsync(
                            new Request("GET", "/"), new Answer(turn.probe())));
              });
        });
  }

  private record Answer(Probe probe) implements ResponseListener {
    @Override
    public void onSuccess(Response response) {
      probe.run();
    }

    @Override
    public void onFailure(Exception failure) {}
  }
}
