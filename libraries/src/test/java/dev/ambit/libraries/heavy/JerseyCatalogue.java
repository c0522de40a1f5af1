package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.libraries.Loopback;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.ClientResponseFilter;
import jakarta.ws.rs.client.InvocationCallback;

/** Jersey's client. */
public final class JerseyCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a filter, a callback and a stage",
        stage -> {
          String url = Loopback.webServer(stage);
          Probes filtered = new Probes();
          ClientResponseFilter filter =
              (request, response) -> filtered.run(request.getProperty("probe"));
          return Calls.overlapping(
              stage,
              () -> {
                Client client = stage.closing(ClientBuilder.newClient().register(filter));
                return turn -> {
                  Probe probe = turn.probe(4);
                  String name = filtered.name(probe);
                  stage.keep(
                      client
                          .target(url)
                          .request()
                          .property("probe", name)
                          .async()
                          .get(new Answer(probe)));
                  client
                      .target(url)
                      .request()
                      .property("probe", name)
                      .rx()
                      .get(String.class)
                      .thenRun(probe);
                };
              });
        });
  }

  private record Answer(Probe probe) implements InvocationCallback<String> {
    @Override
    public void completed(String body) {
      probe.run();
    }

    @Override
    public void failed(Throwable failure) {}
  }
}
