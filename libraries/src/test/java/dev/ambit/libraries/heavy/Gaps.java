package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.testing.Jdk;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.async.methods.SimpleRequestProducer;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.core5.http.nio.entity.DiscardingEntityConsumer;
import org.apache.hc.core5.http.nio.support.BasicResponseConsumer;
import org.eclipse.jetty.client.InputStreamRequestContent;

/**
 * Places where {@code docs/libraries.md} says that an operation's code runs in the root, played as
 * a user would want them. Its name keeps it out of the tests that must pass.
 */
public final class Gaps implements Catalogue {
  /** Such a fiber looks just like a worker on a queue, which would run as the wrong operation. */
  static final String DELIBERATE = "a fiber modifies a shared reference";

  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return new AwsCatalogue().jvmOptions(jdk);
  }

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("the body of a request of Jetty's", Gaps::jettyBody);
    scenarios.add("the body of a request of the JDK's", Gaps::jdkBody);
    scenarios.add("a streaming consumer of Apache HttpClient 5", Gaps::apacheConsumer);
    scenarios.add("an AWS transformer hears that a body broke off", AwsCatalogue::brokenBody);
    scenarios.add(DELIBERATE, CatsEffectCatalogue::modifies);
  }

  private static Script jettyBody(Stage stage) throws Exception {
    String url = Loopback.webServer(stage);
    var client = new org.eclipse.jetty.client.HttpClient();
    client.start();
    stage.atEnd(client::stop);
    return turn ->
        client
            .POST(url)
            .body(new InputStreamRequestContent("text/plain", body(turn.probe()), null))
            .send();
  }

  private static Script jdkBody(Stage stage) throws IOException {
    URI url = URI.create(Loopback.webServer(stage));
    HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    return turn -> {
      InputStream body = body(turn.probe());
      HttpRequest request =
          HttpRequest.newBuilder(url)
              .POST(HttpRequest.BodyPublishers.ofInputStream(() -> body))
              .build();
      Waits.await(client.sendAsync(request, HttpResponse.BodyHandlers.discarding()));
    };
  }

  private static InputStream body(Probe probe) {
    return new ByteArrayInputStream(new byte[1]) {
      @Override
      public synchronized int read(byte[] bytes, int offset, int length) {
        return probe.pass(super.read(bytes, offset, length));
      }
    };
  }

  private static Script apacheConsumer(Stage stage) throws IOException {
    String url = Loopback.webServer(stage);
    CloseableHttpAsyncClient client = stage.closing(HttpAsyncClients.createDefault());
    client.start();
    return turn -> {
      Probe probe = turn.probe();
      Waits.await(
          client.execute(
              SimpleRequestProducer.create(SimpleRequestBuilder.get(url).build()),
              new BasicResponseConsumer<Void>(() -> probe.pass(new DiscardingEntityConsumer<>())),
              null));
    };
  }
}
