package dev.ambit.libraries.heavy;

import com.typesafe.config.ConfigFactory;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.model.HttpRequest;

/** Pekko's HTTP client, with one connection for which requests queue. */
public final class PekkoHttpCatalogue implements Catalogue {
  private static final String SETTINGS =
      "pekko.loglevel = OFF, pekko.stdout-loglevel = OFF,"
          + " pekko.http.host-connection-pool.max-connections = 1";

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "the stages of a response and its body",
        stage -> {
          HttpRequest request = HttpRequest.create(Loopback.webServer(stage));
          return Calls.overlapping(
              stage,
              () -> {
                ActorSystem system =
                    ActorSystem.create("http", ConfigFactory.parseString(SETTINGS));
                stage.atEnd(system::terminate);
                return turn -> {
                  Probe probe = turn.probe(2);
                  Http.get(system)
                      .singleRequest(request)
                      .thenCompose(
                          it -> probe.pass(it).entity().toStrict(Waits.PATIENCE.toMillis(), system))
                      .thenRun(probe);
                };
              });
        });
  }
}
