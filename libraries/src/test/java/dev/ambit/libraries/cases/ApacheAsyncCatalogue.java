package dev.ambit.libraries.cases;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.http.HttpResponse;
import org.apache.http.concurrent.FutureCallback;
import org.apache.http.impl.nio.client.CloseableHttpAsyncClient;
import org.apache.http.impl.nio.client.HttpAsyncClients;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.client.methods.AsyncByteConsumer;
import org.apache.http.nio.client.methods.HttpAsyncMethods;
import org.apache.http.protocol.HttpContext;

/** Apache HttpAsyncClient 4's consumers and callbacks. */
public final class ApacheAsyncCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    HttpClientScenarios.addTo(
        scenarios, stage -> client(stage, HttpAsyncClients.custom().setMaxConnPerRoute(1).build()));
    scenarios.add(
        "the minimal client",
        stage -> {
          String url = Loopback.webServer(stage);
          Supplier<HttpClientScenarios.Client> client =
              stage.lazy(() -> client(stage, HttpAsyncClients.createMinimal()));
          return turn -> client.get().send(url, turn, true);
        });
  }

  private static HttpClientScenarios.Client client(Stage stage, CloseableHttpAsyncClient client) {
    stage.closing(client).start();
    return (url, turn, answered) -> {
      Future<?> future =
          stage.keep(
              client.execute(
                  HttpAsyncMethods.createGet(url),
                  new Body(turn.probe(answered ? 3 : 0)),
                  new Ending(turn.probe())));
      return () -> future.cancel(true);
    };
  }

  private static final class Body extends AsyncByteConsumer<String> {
    private final Probe probe;

    Body(Probe probe) {
      this.probe = probe;
    }

    @Override
    protected void onResponseReceived(HttpResponse response) {
      probe.run();
    }

    @Override
    protected void onByteReceived(ByteBuffer bytes, IOControl control) {
      probe.run();
    }

    @Override
    protected String buildResult(HttpContext context) {
      return probe.pass("read");
    }
  }

  private record Ending(Probe probe) implements FutureCallback<String> {
    @Override
    public void completed(String result) {
      probe.run();
    }

    @Override
    public void failed(Exception failure) {
      probe.run();
    }

    @Override
    public void cancelled() {
      probe.run();
    }
  }
}
