package dev.ambit.libraries.heavy;

import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.policy.HttpPipelinePolicy;
import com.azure.core.http.policy.RetryPolicy;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.libraries.Loopback;

/** The pipeline under Azure's clients, with no credentials, against a server on loopback. */
public final class AzureCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a policy and a subscriber",
        stage -> {
          String url = Loopback.webServer(stage);
          Probes policed = new Probes();
          HttpPipelinePolicy policy =
              (call, next) -> {
                String name = call.getHttpRequest().getUrl().getQuery();
                policed.run(name);
                return next.process().doOnNext(response -> policed.run(name));
              };
          return Calls.overlapping(
              stage,
              () -> {
                HttpPipeline pipeline =
                    new HttpPipelineBuilder().policies(new RetryPolicy(), policy).build();
                return turn -> {
                  Probe probe = turn.probe(3);
                  pipeline
                      .send(new HttpRequest(HttpMethod.GET, url + "/?" + policed.name(probe)))
                      .flatMap(HttpResponse::getBodyAsString)
                      .subscribe(body -> probe.run());
                };
              });
        });
  }
}
