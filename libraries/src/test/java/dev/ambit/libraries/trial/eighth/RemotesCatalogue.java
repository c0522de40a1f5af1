package dev.ambit.libraries.trial.eighth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.bugsnag.Bugsnag;
import com.bugsnag.delivery.AsyncHttpDelivery;
import com.bugsnag.delivery.SyncHttpDelivery;
import com.bugsnag.serialization.Serializer;
import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.model.Event;
import com.github.dockerjava.core.DefaultDockerClientConfig;
import com.github.dockerjava.core.DockerClientImpl;
import com.github.dockerjava.zerodep.ZerodepDockerHttpClient;
import com.slack.api.Slack;
import com.slack.api.SlackConfig;
import com.slack.api.methods.AsyncMethodsClient;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.libraries.trial.Scratch;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;
import org.eclipse.californium.core.CoapClient;
import org.eclipse.californium.core.CoapHandler;
import org.eclipse.californium.core.CoapResponse;
import org.eclipse.californium.core.CoapServer;
import org.eclipse.californium.core.config.CoapConfig;
import org.eclipse.californium.core.network.CoapEndpoint;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.config.UdpConfig;

/** Bugsnag, Californium, docker-java and Slack's SDK. */
public final class RemotesCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Bugsnag delivers a report", RemotesCatalogue::bugsnag);
    scenarios.add("Californium tells a response's handler", RemotesCatalogue::californium);
    scenarios.add("docker-java streams events", RemotesCatalogue::docker);
    scenarios.add(
        "Slack's SDK calls within its rate limit, as the caller", RemotesCatalogue::slack);
  }

  private static Script bugsnag(Stage stage) throws Exception {
    String url = "http://" + Peers.collector(stage);
    return FirstUse.oneByOne(
            (it, witness) -> {
              Bugsnag bugsnag = stage.closing(new Bugsnag("trial", false));
              bugsnag.setAutoCaptureSessions(false);
              bugsnag.setEndpoints(url, url);
              var delivery = new AsyncHttpDelivery(url);
              delivery.setBaseDelivery(
                  new SyncHttpDelivery(url) {
                    @Override
                    public void deliver(
                        Serializer serializer, Object report, Map<String, String> headers) {
                      super.deliver(serializer, report, headers);
                      witness.seeLatest();
                    }
                  });
              bugsnag.setDelivery(delivery);
              return message -> bugsnag.notify(new IllegalStateException(message));
            })
        .setUp(stage);
  }

  private static CoapEndpoint endpoint(Configuration settings) {
    return CoapEndpoint.builder()
        .setConfiguration(settings)
        .setInetSocketAddress(Loopback.anyPort())
        .build();
  }

  private static Script californium(Stage stage) throws Exception {
    var settings = new Configuration(CoapConfig.DEFINITIONS, UdpConfig.DEFINITIONS);
    Configuration.setStandard(settings);
    var server = new CoapServer(settings);
    CoapEndpoint served = endpoint(settings);
    server.addEndpoint(served);
    server.start();
    stage.atEnd(server::destroy);
    String url = served.getUri().toString();
    return FirstUse.oneByOne(
            (it, witness) -> {
              CoapEndpoint own = endpoint(settings);
              stage.atEnd(own::destroy);
              CoapClient client = new CoapClient(url).setEndpoint(own);
              stage.atEnd(client::shutdown);
              return message ->
                  client.get(
                      new CoapHandler() {
                        @Override
                        public void onLoad(CoapResponse response) {
                          witness.see(message);
                        }

                        @Override
                        public void onError() {
                          stage.check(false, "The request failed");
                        }
                      });
            })
        .setUp(stage);
  }

  private static Script docker(Stage stage) throws IOException {
    var settings =
        DefaultDockerClientConfig.createDefaultConfigBuilder()
            .withDockerHost("tcp://" + answering(stage, "{\"status\":\"start\"}"))
            .withDockerTlsVerify(false)
            .withDockerConfig(Scratch.directory(stage).toString())
            .build();
    Supplier<DockerClient> client =
        stage.lazy(
            () ->
                stage.closing(
                    DockerClientImpl.getInstance(
                        settings,
                        new ZerodepDockerHttpClient.Builder()
                            .dockerHost(settings.getDockerHost())
                            .build())));
    Witness witness = new Witness(stage);
    return Turns.besideAnother(
        turn -> {
          String message = witness.expect(turn);
          client
              .get()
              .eventsCmd()
              .exec(
                  new ResultCallback.Adapter<Event>() {
                    @Override
                    public void onNext(Event event) {
                      witness.see(message);
                    }
                  });
        });
  }

  private static Script slack(Stage stage) throws IOException {
    String url = "http://" + answering(stage, "{\"ok\":true,\"team_id\":\"T1\"}") + "/";
    Supplier<AsyncMethodsClient> client =
        stage.lazy(
            () -> {
              var settings = new SlackConfig();
              settings.setMethodsEndpointUrlPrefix(url);
              return stage.closing(Slack.getInstance(settings)).methodsAsync("trial");
            });
    return Turns.besideAnother(
        turn -> Waits.await(client.get().usersInfo(it -> it.user("U1")).thenRun(turn.probe())));
  }

  /** Returns the host and port of a server that has one answer to every request. */
  private static String answering(Stage stage, String json) throws IOException {
    byte[] body = json.getBytes(UTF_8);
    return Peers.http(
        stage,
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
  }
}
