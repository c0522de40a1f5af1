package dev.ambit.libraries.cases;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import java.util.concurrent.CancellationException;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;

/** Jetty's client, with one connection for which requests queue. */
public final class JettyClientCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    HttpClientScenarios.addTo(scenarios, JettyClientCatalogue::client);
  }

  private static HttpClientScenarios.Client client(Stage stage) throws Exception {
    HttpClient client = new HttpClient();
    client.setMaxConnectionsPerDestination(1);
    client.start();
    stage.atEnd(client::stop);
    return (url, turn, answered) -> {
      Probe sending = turn.probe(answered ? 2 : 0);
      Probe receiving = turn.probe(answered ? 3 : 1);
      Probe completed = turn.probe();
      Request request =
          client
              .newRequest(url)
              .onRequestBegin(it -> sending.run())
              .onRequestSuccess(it -> sending.run())
              .onResponseHeaders(response -> receiving.run())
              .onResponseContent((response, content) -> receiving.run())
              .onResponseSuccess(response -> receiving.run())
              .onResponseFailure((response, failure) -> receiving.run());
      if (turn.name().startsWith("other")) {
        // With a second content listener, the client reads in another way.
        request.onResponseContent((response, content) -> receiving.run());
      }
      request.send(
          result -> {
            stage.check(result.isSucceeded() == answered, result.toString());
            completed.run();
          });
      return () -> Waits.await(request.abort(new CancellationException()));
    };
  }
}
