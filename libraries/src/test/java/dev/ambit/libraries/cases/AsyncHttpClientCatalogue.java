package dev.ambit.libraries.cases;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import java.time.Duration;
import java.util.concurrent.Future;
import org.asynchttpclient.AsyncCompletionHandler;
import org.asynchttpclient.AsyncHttpClient;
import org.asynchttpclient.Dsl;
import org.asynchttpclient.HttpResponseBodyPart;
import org.asynchttpclient.Response;

/** AsyncHttpClient's handlers. */
public final class AsyncHttpClientCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    HttpClientScenarios.addTo(scenarios, AsyncHttpClientCatalogue::client);
  }

  private static HttpClientScenarios.Client client(Stage stage) {
    AsyncHttpClient client =
        stage.closing(
            Dsl.asyncHttpClient(
                Dsl.config()
                    .setFollowRedirect(true)
                    .setIoThreadsCount(1)
                    .setShutdownQuietPeriod(Duration.ZERO)));
    return (url, turn, answered) -> {
      Probe part = turn.probe(answered ? 1 : 0);
      Probe completed = turn.probe(answered ? 1 : 0);
      Probe failed = turn.probe(answered ? 0 : 1);
      AsyncCompletionHandler<Response> handler =
          new AsyncCompletionHandler<>() {
            @Override
            public State onBodyPartReceived(HttpResponseBodyPart content) {
              return part.pass(State.CONTINUE);
            }

            @Override
            public Response onCompleted(Response response) {
              return completed.pass(response);
            }

            @Override
            public void onThrowable(Throwable failure) {
              failed.run();
            }
          };
      Future<?> future = stage.keep(client.prepareGet(url).execute(handler));
      return () -> future.cancel(true);
    };
  }
}
