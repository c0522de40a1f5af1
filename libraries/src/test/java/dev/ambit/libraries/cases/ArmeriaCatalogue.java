package dev.ambit.libraries.cases;

import com.linecorp.armeria.client.ClientFactory;
import com.linecorp.armeria.client.WebClient;
import com.linecorp.armeria.common.SessionProtocol;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import java.util.function.Supplier;

/** Armeria's client, whose factory listens to futures that last as long as it does. */
public final class ArmeriaCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a ClientFactory first made inside an operation",
        stage -> {
          String url =
              Loopback.webServer(stage).replace("http:", SessionProtocol.H1C.uriText() + ":");
          Supplier<WebClient> client =
              stage.lazy(
                  () ->
                      WebClient.builder(url)
                          .factory(
                              stage.closing(
                                  ClientFactory.builder().connectTimeout(Waits.PATIENCE).build()))
                          .responseTimeout(Waits.PATIENCE)
                          .build());
          return turn -> Waits.await(client.get().get("/").aggregate().thenRun(turn.probe()));
        });
  }
}
