package dev.ambit.libraries.cases;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.libraries.Loopback;
import java.util.List;
import java.util.function.Supplier;

/** An HTTP client, made inside an operation, calls each request's code as that request's sender. */
final class HttpClientScenarios {
  /** Sends a request, and runs the turn's probes in its callbacks. Returns what aborts it. */
  @FunctionalInterface
  interface Client {
    Runnable send(String url, Turn turn, boolean answered) throws Exception;
  }

  /** Makes a client that follows redirects, and has the stage stop it. */
  @FunctionalInterface
  interface Factory {
    Client create(Stage stage) throws Exception;
  }

  private HttpClientScenarios() {}

  static void addTo(Catalogue.Scenarios scenarios, Factory factory) {
    for (String path : List.of("/", "/moved", "/large")) {
      scenarios.add(
          "several operations request " + path,
          stage -> {
            String url = Loopback.webServer(stage) + path;
            Supplier<Client> client = stage.lazy(() -> factory.create(stage));
            return turn -> {
              client.get().send(url, turn, true);
              turn.asOther(other -> client.get().send(url, other, true));
              client.get().send(url, turn, true);
            };
          });
    }
    scenarios.add(
        "another operation aborts a request",
        stage -> {
          String url = Loopback.silentServer(stage);
          Supplier<Client> client = stage.lazy(() -> factory.create(stage));
          return turn -> {
            Runnable abort = client.get().send(url, turn, false);
            turn.asOther(other -> abort.run());
          };
        });
  }
}
